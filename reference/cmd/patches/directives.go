package main

import (
	"slices"
	"strings"
)

// patchObject makes a patch for live, with any of the directives.
func (g *generator) patchObject(at place, live any) map[string]any {
	patch := map[string]any{}
	keys := g.someKeys(at, 0.7)
	for _, key := range sortedKeys(live) {
		if g.chance(0.55) && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		value := asObject(live)[key]
		inner := at.member(key, value)
		switch _, isList := inner.sample.([]any); {
		case g.chance(0.08):
			patch[key] = nil
		case g.slips():
			patch[pick(g, key, "unknown", "$setElementOrder"+key, "$deleteFromPrimitiveList"+key)] = g.junk()
		case isList:
			g.patchList(patch, key, inner, asList(value))
		case asObject(inner.sample) != nil:
			patch[key] = g.patchObject(inner, value)
		default:
			patch[key] = g.grow(inner)
		}
	}
	switch {
	case g.chance(0.03):
		patch["$patch"] = pick(g, "replace", "delete")
	case g.chance(0.08):
		patch["$retainKeys"] = g.retained(patch, live)
	case g.slips():
		patch[pick(g, "$patch", "$retainKeys")] = g.junk()
	}
	return patch
}

// slips says whether to make a mistake here.
func (g *generator) slips() bool {
	return g.malformed && g.chance(0.04)
}

func (g *generator) junk() any {
	return pick[any](g, nil, "merge", 3, true, []any{}, []any{nil}, []any{[]any{}}, []any{"v1", 2}, []any{"v1"},
		[]any{map[string]any{}}, map[string]any{}, map[string]any{"a": nil, "b": map[string]any{"$patch": "delete"}})
}

func (g *generator) retained(patch map[string]any, live any) []any {
	names := []any{}
	for _, key := range sortedKeys(patch) {
		if !strings.HasPrefix(key, "$") && !g.slips() {
			names = append(names, key)
		}
	}
	for _, key := range sortedKeys(live) {
		if g.chance(0.5) {
			names = append(names, key)
		}
	}
	return names
}

func (g *generator) patchList(patch map[string]any, name string, at place, live []any) {
	items, order := []any{}, []any{}
	ofObjects := asObject(at.item().sample) != nil
	for range g.IntN(5) {
		item := g.growItem(at)
		if len(live) > 0 && g.chance(0.5) {
			item = g.patchItem(at, pick(g, live...))
		}
		switch key := at.keyOf(item); {
		case ofObjects && at.mergeKey != "" && g.chance(0.25):
			item = map[string]any{at.mergeKey: key, "$patch": "delete"}
		case ofObjects && g.chance(0.04):
			item = map[string]any{"$patch": "replace"}
		case g.slips():
			item = pick[any](g, g.junk(), map[string]any{at.mergeKey: g.junk()})
		default:
			order = append(order, g.orderEntry(at, key))
		}
		items = append(items, item)
	}
	if g.chance(0.85) {
		patch[name] = items
	}
	if (at.merges() || !ofObjects) && g.chance(0.4) || g.slips() {
		for _, item := range live {
			if g.chance(0.6) {
				order = slices.Insert(order, g.IntN(len(order)+1), g.orderEntry(at, at.keyOf(item)))
			}
		}
		patch["$setElementOrder/"+name] = g.spoil(order)
	}
	if !ofObjects && g.chance(0.3) || g.slips() {
		doomed := []any{g.growItem(at)}
		if len(live) > 0 {
			doomed = append(doomed, pick(g, live...))
		}
		patch["$deleteFromPrimitiveList/"+name] = g.spoil(doomed)
		if _, ok := patch[name]; ok {
			g.addsAndDeletes = true
		}
	}
}

func (g *generator) patchItem(at place, live any) any {
	if asObject(live) == nil {
		return live
	}
	item := g.patchObject(at.item(), live)
	if at.mergeKey != "" {
		delete(item, "$patch")
		item[at.mergeKey] = at.keyOf(live)
		if names, ok := item["$retainKeys"].([]any); ok {
			item["$retainKeys"] = append(names, at.mergeKey)
		}
	}
	return item
}

func (g *generator) orderEntry(at place, key any) any {
	if at.mergeKey == "" {
		return key
	}
	return map[string]any{at.mergeKey: key}
}

// spoil now and then breaks the list of a directive.
func (g *generator) spoil(list []any) any {
	switch {
	case g.slips():
		return g.junk()
	case g.slips():
		return append(list, g.junk())
	case g.slips():
		g.shuffle(list)
	}
	return list
}
