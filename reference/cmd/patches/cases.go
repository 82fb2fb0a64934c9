package main

import (
	"bytes"
	"encoding/json"
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/filling"
)

// Go walks a patch's keys in random order, which shows when a list is both added to and deleted from.
const triesOfRandomOutcome = 100

type testCase struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Operation is "apply", "two-way" or "three-way".
	Operation string          `json:"operation"`
	Original  json.RawMessage `json:"original"`
	Patch     json.RawMessage `json:"patch,omitempty"`
	Modified  json.RawMessage `json:"modified,omitempty"`
	Current   json.RawMessage `json:"current,omitempty"`
	Overwrite bool            `json:"overwrite"`
	// Outcomes has every outcome that Go was seen to have.
	Outcomes []outcome `json:"outcomes"`
	// Unchecked is Go's diff where it does not look for conflicts.
	Unchecked outcome `json:"unchecked"`
	// Applied is what Go makes of that diff, on the original or the current object.
	Applied outcome `json:"applied"`
	Rules   *rules  `json:"rules"`
}

func writeCases(lines *json.Encoder, count int) {
	filler := must(filling.New(apis.Scheme(), apis.Kinds()))
	for _, kind := range apis.Kinds() {
		// A watch event has no kind of its own, so no patch can name it.
		if kind.Kind == "WatchEvent" {
			continue
		}
		seed := fnv.New64a()
		seed.Write([]byte(kind.String()))
		root := place{meta: metaOf(kind), sample: decode(filler.All(kind))}
		// Kinds with more lists that merge get more cases.
		for index := range count * (1 + min(root.mergeLists()/8, 4)) {
			for number, operation := range []string{"apply", "two-way", "three-way"} {
				g := newGenerator(rand.New(rand.NewPCG(seed.Sum64(), uint64(3*index+number))))
				original := g.grow(root)
				if index%4 == 0 {
					original = decode(filler.Random(kind, 1, 3*index+number))
				}
				line := g.makeCase(operation, root, original)
				line.APIVersion, line.Kind = kind.ToAPIVersionAndKind()
				check(lines.Encode(line))
			}
		}
	}
}

func (g *generator) makeCase(operation string, root place, original any) testCase {
	line := testCase{Operation: operation, Rules: &rules{Members: map[string]*rules{}}}
	encode := func(document any) json.RawMessage {
		line.Rules.note(root, document)
		return must(json.Marshal(document))
	}
	line.Original = encode(original)
	switch operation {
	case "apply":
		line.Patch = encode(g.patchObject(root, original))
		// The more outcomes there are, the rarer the rarest is.
		for try := 0; try == 0 || g.addsAndDeletes && try < triesOfRandomOutcome<<min(len(line.Outcomes), 6); try++ {
			next := apply(root.meta, line.Original, line.Patch)
			if !slices.ContainsFunc(line.Outcomes, func(seen outcome) bool { return bytes.Equal(seen.Result, next.Result) }) {
				line.Outcomes = append(line.Outcomes, next)
			}
		}
	case "two-way":
		line.Modified = encode(g.edit(root, original))
		line.recordDiff(root, line.Original, func(bool) ([]byte, error) {
			return strategicpatch.CreateTwoWayMergePatchUsingLookupPatchMeta(line.Original, line.Modified, root.meta)
		})
	default:
		line.Modified, line.Current = encode(g.edit(root, original)), encode(g.edit(root, original))
		line.Overwrite = g.chance(0.5)
		line.recordDiff(root, line.Current, func(overwrite bool) ([]byte, error) {
			return strategicpatch.CreateThreeWayMergePatch(line.Original, line.Modified, line.Current, root.meta, overwrite)
		})
	}
	return line
}

func (c *testCase) recordDiff(root place, target []byte, diff func(overwrite bool) ([]byte, error)) {
	c.Unchecked = attempt(func() ([]byte, error) { return diff(true) })
	c.Outcomes = []outcome{c.Unchecked}
	if c.Operation == "three-way" && !c.Overwrite {
		c.Outcomes[0] = attempt(func() ([]byte, error) { return diff(false) })
	}
	if c.Unchecked.Result != nil {
		c.Applied = apply(root.meta, target, c.Unchecked.Result)
	}
}

func decode(object runtime.Object) any {
	var document map[string]any
	check(kubejson.Unmarshal(must(json.Marshal(object)), &document))
	return document
}
