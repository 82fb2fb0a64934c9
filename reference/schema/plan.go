// Package schema decides what proto/ and the API features of Cargo.toml must hold.
package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s-types/reference/schema/pkglist"
	"k8s-types/reference/schema/protofile"
)

// Upstream is what the pinned Go modules hold.
type Upstream struct {
	Entries []pkglist.Entry
	// Files has one file for each entry.
	Files    []*protofile.File
	Comments []protofile.Sentence
}

const (
	stableHeader = "Written by `cargo xtask schema`. Edit only the sentences: the one-line comments, and each constant's `doc`."
	otherHeader  = "Written by `cargo xtask schema`. Edit only the sentences that are not copies from a stable version."
)

// Plan returns the tree as it should be with the rows taken in, and the keys of the stable items that have no sentence.
// A file that has no place in the schema is left out. Plan changes the files it is given.
func Plan(current Tree, upstream Upstream, rows Rows) (planned Tree, undescribed []string, err error) {
	cargo, err := parseManifest(current[manifestPath])
	if err != nil {
		return nil, nil, err
	}
	placements, err := parseIndex(current[protoDir+indexPath])
	if err != nil {
		return nil, nil, err
	}

	byFile := map[string]*unit{}
	optIn := map[string]bool{}
	for i, entry := range upstream.Entries {
		u := place(upstream.Files[i])
		if entry.Stable {
			u.tier = tierStable
		}
		optIn[u.feature] = optIn[u.feature] || entry.OptIn
		byFile[u.Path] = u
	}
	if err := addReleased(current, placements, byFile); err != nil {
		return nil, nil, err
	}

	units := slices.SortedFunc(maps.Values(byFile), byPath)
	for _, u := range units {
		u.Sort()
		var listed bool
		if u.optIn, listed = optIn[u.feature]; !listed {
			u.optIn = cargo.isOptIn(u.feature)
		}
		if released, ok := placements[u.Path]; ok {
			u.placement = released
		}
	}
	if err := link(units); err != nil {
		return nil, nil, err
	}

	sentences, undescribed, err := describe(units, rows)
	if err := errors.Join(err, checkWording(sentences, upstream.Comments)); err != nil {
		return nil, nil, err
	}

	planned = Tree{
		manifestPath:                     cargo.with(units),
		protoDir + indexPath:             printIndex(units),
		protoDir + protofile.OptionsPath: current[protoDir+protofile.OptionsPath],
	}
	for _, u := range units {
		var imports []string
		for _, imported := range u.imports {
			imports = append(imports, imported.Path)
		}
		if u.tier == tierStable {
			u.Header = []string{stableHeader}
		} else if !isFrozen(u.Path) {
			u.Header = []string{otherHeader}
		}
		planned[protoDir+u.Path] = protofile.Print(u.File, imports)
	}
	return planned, undescribed, nil
}

// addReleased adds the frozen files to byFile, and all that upstream has dropped since the last run.
func addReleased(current Tree, placements map[string]placement, byFile map[string]*unit) error {
	var lost, breaks []error
	var files []*protofile.File
	for _, name := range slices.Sorted(maps.Keys(current)) {
		path, inProto := strings.CutPrefix(name, protoDir)
		_, indexed := placements[path]
		if !inProto || byFile[path] == nil && !indexed && !isFrozen(path) {
			continue
		}
		released, err := protofile.Parse(name, current[name])
		if err != nil {
			return fmt.Errorf("%w\nRestore the file from version control.", err)
		}
		released.Path = path
		if isFrozen(path) {
			byFile[path] = place(released)
			continue
		}
		if byFile[path] == nil {
			byFile[path] = place(&protofile.File{Path: path, Package: released.Package, Options: released.Options})
		}
		files = append(files, released)
	}
	for _, released := range files {
		breaks = append(breaks, keepDropped(released, byFile[released.Path].File))
		keepSentences(released, byFile[released.Path].File)
	}
	if err := errors.Join(breaks...); err != nil {
		return fmt.Errorf("%w\nThese changes would break released types. To accept one, delete its old line and sentence from that file and run again.", err)
	}
	for _, path := range slices.Sorted(maps.Keys(placements)) {
		if byFile[path] == nil {
			lost = append(lost, fmt.Errorf("missing: %s%s, which cannot be written again; restore it, or delete its row in %s", protoDir, path, indexPath))
		}
	}
	return errors.Join(lost...)
}
