package apis

import (
	"reflect"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestEveryExternalTypeIsListedOnce(t *testing.T) {
	known := Scheme().AllKnownTypes()
	listed := map[reflect.Type]int{}
	for _, kind := range Kinds() {
		listed[known[kind]]++
	}
	for kind, goType := range known {
		if kind.Version != runtime.APIVersionInternal && listed[goType] != 1 {
			t.Errorf("%v (%v) is listed %d times", kind, goType, listed[goType])
		}
	}
}

func TestMetaKindsHaveTheirUsualAPIVersion(t *testing.T) {
	kinds := Kinds()
	for apiVersion, names := range map[string][]string{
		"v1":                  {"Status", "APIVersions", "APIResourceList", "WatchEvent", "DeleteOptions", "List"},
		"meta.k8s.io/v1":      {"Table", "TableOptions", "PartialObjectMetadata", "PartialObjectMetadataList"},
		"meta.k8s.io/v1beta1": {"PartialObjectMetadataList"},
	} {
		for _, name := range names {
			if !slices.Contains(kinds, schema.FromAPIVersionAndKind(apiVersion, name)) {
				t.Errorf("%s %s is missing", apiVersion, name)
			}
		}
	}
}
