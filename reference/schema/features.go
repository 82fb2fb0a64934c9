package schema

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	beginFeatures = "# BEGIN API features\n"
	endFeatures   = "# END API features"
)

// manifest is Cargo.toml, cut at the markers.
type manifest struct {
	before, features, after string
}

func parseManifest(text string) (manifest, error) {
	before, rest, _ := strings.Cut(text, beginFeatures)
	features, after, ok := strings.Cut(rest, endFeatures)
	if !ok {
		return manifest{}, fmt.Errorf("Cargo.toml needs the lines %q and %q", strings.TrimSpace(beginFeatures), endFeatures)
	}
	return manifest{before, features, after}, nil
}

var allGroupsLine = regexp.MustCompile(`(?m)^all-groups = \[[^\]]*\]`)

func (m manifest) isOptIn(feature string) bool {
	allGroups := allGroupsLine.FindString(m.features)
	return allGroups != "" && !strings.Contains(allGroups, strconv.Quote(feature))
}

// with returns the whole manifest with the features of these files.
func (m manifest) with(units []*unit) string {
	needs := map[string][]string{}
	var defaults, allGroups []string
	for _, u := range units {
		if u.feature == "" {
			continue
		}
		needed := needs[u.feature]
		for _, imported := range u.imports {
			if imported.feature != "" && imported.feature != u.feature {
				needed = append(needed, imported.feature)
			}
		}
		needs[u.feature] = needed
		if !u.optIn {
			allGroups = append(allGroups, u.feature)
		}
		if !u.optIn && u.tier == tierStable {
			defaults = append(defaults, u.feature)
		}
	}
	features := featureLine("default", defaults) + featureLine("all-groups", allGroups)
	for _, feature := range slices.Sorted(maps.Keys(needs)) {
		features += featureLine(feature, needs[feature])
	}
	return m.before + beginFeatures + features + endFeatures + m.after
}

func featureLine(name string, members []string) string {
	var quoted []string
	for _, member := range slices.Compact(slices.Sorted(slices.Values(members))) {
		quoted = append(quoted, strconv.Quote(member))
	}
	return name + " = [" + strings.Join(quoted, ", ") + "]\n"
}
