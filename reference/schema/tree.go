package schema

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

const (
	manifestPath = "Cargo.toml"
	protoDir     = "proto/"
)

// Tree holds the text of Cargo.toml and of each file in proto/, by its path from the repository's root.
type Tree map[string]string

// ReadTree reads the repository at root.
func ReadTree(root string) (Tree, error) {
	tree, repository := Tree{}, os.DirFS(root)
	read := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(repository, name)
		tree[name] = string(text)
		return err
	}
	for _, name := range []string{manifestPath, filepath.Clean(protoDir)} {
		if err := fs.WalkDir(repository, name, read); err != nil {
			return nil, err
		}
	}
	return tree, nil
}

// Differences lists the files in which t is not as planned, each list sorted.
func (t Tree) Differences(planned Tree) (stale, missing, extra []string) {
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		if text, exists := t[name]; !exists {
			missing = append(missing, name)
		} else if text != planned[name] {
			stale = append(stale, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t)) {
		if _, wanted := planned[name]; !wanted {
			extra = append(extra, name)
		}
	}
	return stale, missing, extra
}

// Write stores one file of the tree in the repository at root.
func (t Tree) Write(root, name string) error {
	path := filepath.Join(root, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(t[name]), 0o644)
}
