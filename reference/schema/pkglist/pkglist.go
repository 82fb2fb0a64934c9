// Package pkglist reads packages.txt. It imports no API package, so that
// cmd/imports still builds when apis/generated.go is out of date.
package pkglist

import (
	"fmt"
	"os"
	"strings"
)

// Entry is one line of packages.txt.
type Entry struct {
	Path   string
	OptIn  bool
	Stable bool
}

// Read parses the package list in the named file.
func Read(name string) ([]Entry, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	seen := map[string]bool{}
	for i, line := range strings.Split(string(text), "\n") {
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		entry := Entry{Path: words[0]}
		if seen[entry.Path] {
			return nil, fmt.Errorf("%s:%d: %s is listed twice", name, i+1, entry.Path)
		}
		seen[entry.Path] = true
		for _, word := range words[1:] {
			switch word {
			case "opt-in":
				entry.OptIn = true
			case "stable":
				entry.Stable = true
			default:
				return nil, fmt.Errorf("%s:%d: unknown word %q; use opt-in or stable", name, i+1, word)
			}
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Paths returns the import path of each entry.
func Paths(entries []Entry) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths
}
