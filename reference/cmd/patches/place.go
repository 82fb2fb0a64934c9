package main

import (
	"fmt"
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

// The traits of documents on which Go has known faults.
const (
	repeatedKey    = "repeated key"
	repeatedValue  = "repeated value"
	unsortedSet    = "unsorted set"
	replacedObject = "replaced object"
)

func noteTraits(traits map[string]bool, at place, value any) {
	if slices.Contains(at.strategies, "replace") {
		traits[replacedObject] = true
	}
	for key, member := range asObject(value) {
		noteTraits(traits, at.member(key, member), member)
	}
	var keys []string
	for _, item := range asList(value) {
		keys = append(keys, fmt.Sprint(at.keyOf(item)))
		noteTraits(traits, at.item(), item)
	}
	if !at.merges() {
		return
	}
	if at.mergeKey == "" && !slices.IsSorted(keys) {
		traits[unsortedSet] = true
	}
	slices.Sort(keys)
	if len(slices.Compact(keys)) < len(keys) {
		traits[map[bool]string{true: repeatedValue, false: repeatedKey}[at.mergeKey == ""]] = true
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
