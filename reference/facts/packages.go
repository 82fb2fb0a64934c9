package facts

import "strings"

// movedModules has the module that each one's packages were released from.
var movedModules = map[string]string{"k8s.io/apiextensions-api/": "k8s.io/apiextensions-apiserver/"}

// ReleasedPath is the import path that names a package in proto/. It stays when upstream moves the package.
func ReleasedPath(importPath string) string {
	for now, before := range movedModules {
		if rest, ok := strings.CutPrefix(importPath, now); ok {
			return before + rest
		}
	}
	return importPath
}

// PlainReplies are types that a server sends, though they are no kind and have no protobuf form.
var PlainReplies = []string{"k8s.io/apimachinery/pkg/version.Info"}
