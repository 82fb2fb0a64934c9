// Package apis links in the API packages of packages.txt and lists their kinds.
package apis

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
)

type registration struct {
	groupVersion schema.GroupVersion
	addToScheme  func(*runtime.Scheme) error
}

var sharedScheme = sync.OnceValue(func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, metav1.Unversioned)
	// It has the form of a kind, but Kubernetes never registers it.
	scheme.AddKnownTypes(metav1.SchemeGroupVersion, &metav1.List{})
	for _, path := range slices.Sorted(maps.Keys(registrations)) {
		utilruntime.Must(registrations[path].addToScheme(scheme))
	}
	return scheme
})

// Scheme knows every listed package and the meta kinds. All callers share it, so none may change it.
func Scheme() *runtime.Scheme {
	return sharedScheme()
}

// GroupVersion returns the group and version of a listed package, or false if it registers no kinds.
func GroupVersion(importPath string) (schema.GroupVersion, bool) {
	found, ok := registrations[importPath]
	return found.groupVersion, ok
}

// Kinds lists each Go type of the scheme once, sorted by group, version and kind.
// The meta kinds that every group version serves, such as Status, are under "v1".
func Kinds() []schema.GroupVersionKind {
	known := Scheme().AllKnownTypes()
	metaPath := reflect.TypeFor[metav1.Status]().PkgPath()
	var kinds []schema.GroupVersionKind
	for kind, goType := range known {
		home, listed := GroupVersion(goType.PkgPath())
		if goType.PkgPath() == metaPath && known[metav1.Unversioned.WithKind(kind.Kind)] == goType {
			home = metav1.Unversioned
		}
		if listed && kind.GroupVersion() == home {
			kinds = append(kinds, kind)
		}
	}
	slices.SortFunc(kinds, func(a, b schema.GroupVersionKind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Version, b.Version), cmp.Compare(a.Kind, b.Kind))
	})
	return kinds
}
