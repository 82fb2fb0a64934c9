package main

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// A place is a position in a kind's schema, with a value that has every field.
type place struct {
	// meta is nil where strategicpatch cannot look. For a list it is that of the items.
	meta       strategicpatch.LookupPatchMeta
	sample     any
	strategies []string
	mergeKey   string
}

// member is the place of key, which holds value or else the sample's.
func (p place) member(key string, value any) place {
	inner := place{sample: value}
	if sample, ok := asObject(p.sample)[key]; ok {
		inner.sample = sample
	}
	if p.meta == nil {
		return inner
	}
	lookup := p.meta.LookupPatchMetadataForStruct
	if _, isList := inner.sample.([]any); isList {
		lookup = p.meta.LookupPatchMetadataForSlice
	}
	if meta, rules, err := lookup(key); err == nil {
		inner.meta, inner.strategies, inner.mergeKey = meta, rules.GetPatchStrategies(), rules.GetPatchMergeKey()
	}
	return inner
}

func (p place) item() place {
	inner := place{meta: p.meta, sample: "item"}
	if items := asList(p.sample); len(items) > 0 {
		inner.sample = items[0]
	}
	return inner
}

func (p place) merges() bool {
	return slices.Contains(p.strategies, "merge")
}

func (p place) keyOf(item any) any {
	if p.mergeKey == "" {
		return item
	}
	return asObject(item)[p.mergeKey]
}

func (p place) mergeLists() (count int) {
	if p.merges() {
		count++
	}
	if len(asList(p.sample)) > 0 {
		return count + p.item().mergeLists()
	}
	for key := range asObject(p.sample) {
		count += p.member(key, nil).mergeLists()
	}
	return count
}

// Rules are what strategicpatch knows of a field, and of the fields in it or in its items.
type rules struct {
	Strategies []string          `json:"strategies,omitempty"`
	MergeKey   string            `json:"mergeKey,omitempty"`
	Members    map[string]*rules `json:"members,omitempty"`
}

// note adds the rules of the fields that value has. Fields with none are left out.
func (r *rules) note(at place, value any) {
	for _, item := range asList(value) {
		r.note(at.item(), item)
	}
	for key, member := range asObject(value) {
		inner := at.member(key, member)
		found := r.Members[key]
		if found == nil {
			strategies := slices.DeleteFunc(slices.Clone(inner.strategies), func(name string) bool { return name == "" })
			found = &rules{strategies, inner.mergeKey, map[string]*rules{}}
		}
		found.note(inner, member)
		if len(found.Strategies) > 0 || len(found.Members) > 0 {
			r.Members[key] = found
		}
	}
}

func asObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	return object
}

func asList(value any) []any {
	list, _ := value.([]any)
	return list
}

func sortedKeys(value any) []string {
	return slices.Sorted(maps.Keys(asObject(value)))
}
