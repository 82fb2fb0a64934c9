package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
)

// Few keys make lists overlap.
const keyChoices = 7

// A generator makes the documents and the patch of one case.
type generator struct {
	*rand.Rand
	// addsAndDeletes says that the patch does both to one list, so that Go's result varies.
	addsAndDeletes bool
	// Each oddity is in a minority of cases, so that most must equal Go's exactly.
	repeats, unsorted, malformed bool
}

func newGenerator(source *rand.Rand) *generator {
	g := &generator{Rand: source}
	g.repeats, g.unsorted, g.malformed = g.chance(0.2), g.chance(0.1), g.chance(0.25)
	return g
}

func (g *generator) chance(p float64) bool {
	return g.Float64() < p
}

func pick[T any](g *generator, choices ...T) T {
	return choices[g.IntN(len(choices))]
}

// someKeys chooses a few fields, and favours those on the way to a list that merges.
func (g *generator) someKeys(at place, wanted float64) (keys []string) {
	all := sortedKeys(at.sample)
	for _, key := range all {
		inner, weight := at.member(key, nil), 1.0
		if len(inner.strategies) > 0 && inner.strategies[0] != "" || key == "spec" || key == "template" {
			weight = 4
		}
		if g.chance(min(0.7, weight*wanted/float64(len(all)))) {
			keys = append(keys, key)
		}
	}
	return keys
}

// grow makes a new value.
func (g *generator) grow(at place) any {
	switch at.sample.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range g.someKeys(at, 2.5) {
			object[key] = g.grow(at.member(key, nil))
		}
		return object
	case []any:
		list := []any{}
		for range g.IntN(map[bool]int{true: 6, false: 3}[at.merges()]) {
			list = g.addItem(at, list)
		}
		return g.settle(at, list)
	case bool:
		return g.chance(0.5)
	case int64, float64:
		return int64(7 + g.IntN(keyChoices))
	}
	return fmt.Sprintf("v%d", g.IntN(keyChoices))
}

func (g *generator) growItem(at place) any {
	item := g.grow(at.item())
	if object := asObject(item); object != nil && at.mergeKey != "" {
		object[at.mergeKey] = g.grow(at.item().member(at.mergeKey, nil))
	}
	return item
}

func (g *generator) addItem(at place, list []any) []any {
	item := g.growItem(at)
	if at.merges() {
		twin := slices.IndexFunc(list, func(other any) bool { return at.keyOf(other) == at.keyOf(item) })
		if twin >= 0 && !g.repeats {
			return list
		}
		if twin >= 0 && g.chance(0.7) {
			return slices.Insert(list, twin+g.IntN(2), item)
		}
	}
	return slices.Insert(list, g.IntN(len(list)+1), item)
}

func (g *generator) settle(at place, list []any) []any {
	if at.merges() && at.mergeKey == "" && !g.unsorted {
		slices.SortFunc(list, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return list
}

// edit returns a changed copy of value.
func (g *generator) edit(at place, value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := map[string]any{}
		for _, key := range sortedKeys(value) {
			if g.chance(0.35) {
				object[key] = value[key]
			} else if g.chance(0.9) {
				object[key] = g.edit(at.member(key, value[key]), value[key])
			}
		}
		for _, key := range g.someKeys(at, 0.4) {
			if _, ok := object[key]; !ok {
				object[key] = g.grow(at.member(key, nil))
			}
		}
		return object
	case []any:
		return g.editList(at, value)
	}
	if g.chance(0.25) {
		return g.grow(at)
	}
	return value
}

func (g *generator) editList(at place, old []any) []any {
	list := []any{}
	for _, item := range old {
		if g.chance(0.2) {
			continue
		}
		if at.mergeKey != "" && g.chance(0.6) {
			key := at.keyOf(item)
			item = g.edit(at.item(), item)
			if key != nil {
				asObject(item)[at.mergeKey] = key
			}
		} else if !at.merges() && g.chance(0.3) {
			item = g.edit(at.item(), item)
		}
		list = append(list, item)
	}
	for g.chance(0.35) {
		list = g.addItem(at, list)
	}
	if g.chance(0.2) {
		g.shuffle(list)
	}
	return g.settle(at, list)
}

func (g *generator) shuffle(list []any) {
	g.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}
