package schema

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s-types/reference/schema/protofile"
)

const (
	indexPath   = "index.tsv"
	indexHeader = "file\tpackage\tmodule\tversion\tfeature\ttier\tapi_version\tkinds"

	tierStable     = "stable"
	tierPrerelease = "prerelease"
	tierRemoved    = "removed"
)

// placement is what decides whether a file is compiled.
type placement struct {
	feature, tier string
}

// unit is a file and its place in the crate.
type unit struct {
	*protofile.File
	placement
	module, version string
	optIn           bool
	imports         []*unit
}

var (
	versionName = regexp.MustCompile(`^v\d+((?:alpha|beta)\d+)?$`)
	// Everything else refers to these modules, so they have no feature.
	alwaysOn = []string{"intstr", "meta", "resource_quantity", "runtime", "version"}
	// The DRA group has the name `resource`.
	renamedModules = map[string]string{"k8s.io/apimachinery/pkg/api/resource": "resource_quantity"}
)

// place gives a file the place that its path suggests.
func place(file *protofile.File) *unit {
	u := &unit{File: file, placement: placement{tier: tierStable}}
	if match := versionName.FindStringSubmatch(path.Base(path.Dir(file.Path))); match != nil {
		u.version = match[0]
		if match[1] != "" {
			u.tier = tierPrerelease
		}
	}
	if isFrozen(file.Path) {
		u.tier = tierRemoved
	}
	u.module = strings.ReplaceAll(path.Base(u.groupDir()), "-", "_")
	if name, ok := renamedModules[u.groupDir()]; ok {
		u.module = name
	}
	if !slices.Contains(alwaysOn, u.module) {
		u.feature = u.module
	}
	return u
}

func (u *unit) groupDir() string {
	if u.version == "" {
		return path.Dir(u.Path)
	}
	return path.Dir(path.Dir(u.Path))
}

// isFrozen is true of the files for kinds that upstream deleted before our first release.
func isFrozen(file string) bool {
	return path.Base(file) == "removed.proto"
}

func printIndex(units []*unit) string {
	lines := []string{indexHeader}
	for _, u := range units {
		var kinds []string
		for _, message := range u.Messages {
			if message.Options.Has("kind") {
				kinds = append(kinds, message.Name)
			}
		}
		cells := []string{u.Path, u.Package, u.module, u.version, u.feature, u.tier, u.APIVersion(), strings.Join(kinds, ",")}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n") + "\n"
}

// parseIndex returns each file's placement.
func parseIndex(text string) (map[string]placement, error) {
	placements := map[string]placement{}
	for i, line := range strings.Split(text, "\n") {
		if line == "" || line == indexHeader {
			continue
		}
		cells := strings.Split(line, "\t")
		if len(cells) != 8 || !slices.Contains([]string{tierStable, tierPrerelease, tierRemoved}, cells[5]) {
			return nil, fmt.Errorf("proto/%s:%d: want eight cells, the sixth a tier", indexPath, i+1)
		}
		placements[cells[0]] = placement{feature: cells[4], tier: cells[5]}
	}
	return placements, nil
}
