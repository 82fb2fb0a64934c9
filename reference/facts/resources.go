// Package facts holds what the Go modules do not say, or say wrongly.
package facts

import (
	_ "embed"
	"fmt"
	"strings"
)

//go:embed resources.tsv
var resourceTable string

// GroupKind names a kind in all of its versions.
type GroupKind struct {
	Group, Kind string
}

// Resource is how a server serves a kind.
type Resource struct {
	Plural       string
	Namespaced   bool
	ShortNames   []string
	Subresources []string
}

// Resources returns the rows of resources.tsv.
func Resources() (map[GroupKind]Resource, error) {
	resources := map[GroupKind]Resource{}
	for i, line := range strings.Split(resourceTable, "\n") {
		cells := strings.Fields(line)
		if len(cells) == 0 || cells[0] == "#" {
			continue
		}
		if len(cells) != 5 || cells[2] != "Namespaced" && cells[2] != "Cluster" {
			return nil, fmt.Errorf("facts/resources.tsv:%d: want five cells, the third Namespaced or Cluster", i+1)
		}
		key := GroupKind{Kind: cells[0]}
		if group, kind, ok := strings.Cut(cells[0], "/"); ok {
			key = GroupKind{group, kind}
		}
		resources[key] = Resource{cells[1], cells[2] == "Namespaced", names(cells[3]), names(cells[4])}
	}
	return resources, nil
}

func names(cell string) []string {
	if cell == "-" {
		return nil
	}
	return strings.Split(cell, ",")
}
