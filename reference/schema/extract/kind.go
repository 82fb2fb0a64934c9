package extract

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"k8s-types/reference/facts"
	"k8s-types/reference/schema/protofile"
)

func (x *extractor) addKindOptions(message *protofile.Message, group string, named *types.Named) {
	options := &message.Options
	options.Flag("kind", true)
	kind, registered := x.registered[named.String()]
	if !registered {
		return
	}
	options.Flag("any_version", named.Obj().Pkg().Path() == metaPath && kind.apiVersion == "v1")
	if resource, ok := x.resource(group, named); ok {
		options.Add("plural", resource.Plural)
		options.Flag("namespaced", resource.Namespaced)
		options.Add("short_name", resource.ShortNames...)
		options.Add("subresource", resource.Subresources...)
	}
	addLifecycle(options, reflect.New(kind.goType).Interface())
}

// resource prefers what a server has said. Markers add the kinds and subresources that are newer than that.
func (x *extractor) resource(group string, named *types.Named) (facts.Resource, bool) {
	marks := x.markers[named.Obj().Pos()]
	resource, discovered := x.resources[facts.GroupKind{Group: group, Kind: named.Obj().Name()}]
	subresources := slices.Clone(resource.Subresources)
	if !discovered {
		if !marks.has("genclient") || marks.has("genclient:noVerbs") {
			return resource, false
		}
		guess, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: named.Obj().Name()})
		resource.Plural = cmp.Or(marks.first("resourceName"), guess.Resource)
		resource.Namespaced = !marks.has("genclient:nonNamespaced")
		status, _, _ := types.LookupFieldOrMethod(named, true, nil, "Status")
		if status != nil && !slices.ContainsFunc([]string{"genclient:noStatus", "genclient:onlyVerbs", "genclient:readonly"}, marks.has) {
			subresources = append(subresources, "status")
		}
	}
	// Reviews can only be created. They carry this marker for validation, and no server has the URL.
	if marks.first("genclient:onlyVerbs") != "create" {
		for _, path := range marks.all("supportsSubresource") {
			subresources = append(subresources, strings.TrimPrefix(path, "/"))
		}
	}
	for _, setting := range marks.list("genclient:method") {
		if name, ok := strings.CutPrefix(setting, "subresource="); ok {
			subresources = append(subresources, name)
		}
	}
	slices.Sort(subresources)
	resource.Subresources = slices.Compact(subresources)
	return resource, true
}

// addLifecycle asks the generated methods, which fill in the releases that the markers leave to a rule.
func addLifecycle(options *protofile.Options, object any) {
	if it, ok := object.(interface{ APILifecycleIntroduced() (int, int) }); ok {
		options.Add("introduced_in", release(it.APILifecycleIntroduced()))
	}
	if it, ok := object.(interface{ APILifecycleDeprecated() (int, int) }); ok {
		options.Add("deprecated_in", release(it.APILifecycleDeprecated()))
	}
	if it, ok := object.(interface{ APILifecycleRemoved() (int, int) }); ok {
		options.Add("removed_in", release(it.APILifecycleRemoved()))
	}
	if it, ok := object.(interface {
		APILifecycleReplacement() schema.GroupVersionKind
	}); ok && !it.APILifecycleReplacement().Empty() {
		apiVersion, kind := it.APILifecycleReplacement().ToAPIVersionAndKind()
		options.Add("replacement", apiVersion+" "+kind)
	}
}

func release(major, minor int) string {
	if major == 0 && minor == 0 {
		return ""
	}
	return fmt.Sprintf("%d.%d", major, minor)
}
