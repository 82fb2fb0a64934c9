package extract

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"k8s-types/reference/schema/protofile"
)

const prelude = `package v1
type TypeMeta struct{}
func (*T) Reset() {}
func (*T) MarshalToSizedBuffer() {}
`

// describe runs the extractor on Go source that declares T. An apostrophe stands for a backquote.
// The source poses as meta/v1, so that it can have a TypeMeta without importing anything.
func describe(t *testing.T, source string) (*protofile.File, error) {
	t.Helper()
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "types.go", prelude+strings.ReplaceAll(source, "'", "`"), parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check(metaPath, fset, []*ast.File{syntax}, nil)
	if err != nil {
		t.Fatal(err)
	}
	x, err := newExtractor()
	if err != nil {
		t.Fatal(err)
	}
	x.registered = map[string]registeredKind{metaPath + ".T": x.registered[metaPath+".Table"]}
	collectMarkers(fset, syntax, x.markers)
	if err := x.addPackage(fset, pkg); err != nil {
		t.Fatal(err)
	}
	return x.files[metaPath], x.addMessages()
}

func brief(options protofile.Options) string {
	var words []string
	for _, option := range options {
		words = append(words, strings.TrimSuffix(option.Name+"="+protofile.Options{option}.Text(option.Name), "=true"))
	}
	return strings.ReplaceAll(strings.Join(words, " "), "k8s.io.apimachinery.pkg.apis.meta.v1.", "")
}

const declarations = `
type Phase string
type Stage = Phase
const Running Phase = "Running"
const Limit = 7
// +listType=set
type Names []string
type Inner struct{}
func (*Inner) Reset() {}
func (*Inner) MarshalToSizedBuffer() {}
`

func TestFieldOptions(t *testing.T) {
	for _, test := range []struct{ markers, member, json, want string }{
		{"", "F string", "f", "required"},
		{"", "F *int32", "F,omitempty", "json=F pointer omitempty"},
		{"", "F Inner", "f,omitzero", "omitzero"},
		{"+required", "Inner", "", "inline"},
		{"+optional", "Inner", "inner", ""},
		{"+required", "F bool", "f,omitempty", "omitempty required"},
		{"+k8s:optional", "F bool", "f", ""},
		{`+k8s:beta(since: "1.37")=+k8s:required`, "F bool", "f,omitempty", "omitempty required"},
		{"+optional\n+k8s:required", "F bool", "f", ""},
		{"+k8s:ifEnabled(Gate)=+k8s:optional\nsee +optional", "F bool", "f", "required"},
		{`+default={"a": [1]}`, "F Inner", "f,omitempty", `omitempty default_json={"a":[1]}`},
		{`+default=""`, "F string", "f,omitempty", `omitempty default_json=""`},
		{"+default=ref(Running)", "F Stage", "f,omitempty", `omitempty default_json="Running" constants=Phase`},
		{"+default=ref(Limit)", "F int64", "f,omitempty", "omitempty default_json=7"},
		{"+featureGate=A,B\n+featureGate=B", "F []Phase", "f", "required feature_gate=A feature_gate=B constants=Phase"},
		{"+k8s:alpha(since: \"1.37\")=+k8s:listType=map # why\n+k8s:listMapKey=a\n+k8s:listMapKey=b", "F []Inner", "f", "required list_type=map list_key=a list_key=b"},
		{"+listType=atomic\n+k8s:unique=map\n+k8s:listMapKey=a", "F []Inner", "f", "required list_type=atomic"},
		{"", "F Names", "f", "required list_type=set"},
		{"+k8s:listType=atomic", "F Names", "f", "required list_type=atomic"},
		{"+structType=atomic", "F Inner", "f", "required map_type=atomic"},
	} {
		comment := "// " + strings.ReplaceAll(test.markers, "\n", "\n// ")
		file, err := describe(t, declarations+"type T struct {\n"+comment+"\n"+test.member+` 'json:"`+test.json+`" protobuf:"bytes,1"'}`)
		if err != nil {
			t.Errorf("%+v: %v", test, err)
		} else if got := brief(file.Message("T").Fields[0].Options); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestShapesThatTheOptionsCannotState(t *testing.T) {
	const tag = ` 'json:"f" protobuf:"bytes,1"'`
	for member, want := range map[string]string{
		"F *[]string" + tag:                                  "the type *[]string",
		"F *[]byte" + tag:                                    "the type *[]byte",
		"F *map[string]string" + tag:                         "the type *map[string]string",
		"F []*string" + tag:                                  "the type []*string",
		"F map[string][]string" + tag:                        "the type map[string][]string",
		"F map[int32]string" + tag:                           "the type map[int32]string",
		"F uint32" + tag:                                     "the type uint32",
		"F []any" + tag:                                      "the type []any",
		"// +default=ref(Nope)\nF string" + tag:              "ref(Nope) names no",
		"// +default=TCP\nF string" + tag:                    "is not JSON",
		`*Inner 'protobuf:"bytes,1"'`:                        "inline field",
		`F bool 'json:"f"'`:                                  "in JSON and not in protobuf",
		`F bool 'json:"-" protobuf:"bytes,1"'`:               "in protobuf and not in JSON",
		`F bool 'json:"f" protobuf:"bytes"'`:                 "no field number",
		"F bool" + tag + "\nTypeMeta 'protobuf:\"bytes,2\"'": "not the first member",
	} {
		_, err := describe(t, declarations+"type T struct {\n"+member+"\n}")
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "v1.T.") {
			t.Errorf("%s: got %v, want a located error with %q", member, err, want)
		}
	}
}

func TestTypeMarkers(t *testing.T) {
	for comment, want := range map[string]string{
		"// +genclient\n// +genclient:onlyVerbs=create\n// +k8s:supportsSubresource=\"/status\"": "kind plural=ts namespaced",
		"// +structType=atomic":                        "kind atomic",
		"// +genclient\n\n// T is a kind.":             "kind plural=ts namespaced subresource=status",
		"// +genclient\n\n// Gone.\n\n// T is a kind.": "kind",
		"// +genclient\n// +genclient:noVerbs":         "kind",
		"// +genclient\n// +genclient:readonly\n// +genclient:nonNamespaced\n// +resourceName=nodes":       "kind plural=nodes",
		"// +genclient\n// +genclient:method=Get,subresource=scale\n// +k8s:supportsSubresource=\"/exec\"": "kind plural=ts namespaced subresource=exec subresource=scale subresource=status",
	} {
		file, err := describe(t, "\n"+comment+"\ntype T struct {\nTypeMeta\nStatus string 'json:\"status\" protobuf:\"bytes,1\"'}")
		if err != nil {
			t.Errorf("%q: %v", comment, err)
		} else if got := brief(file.Message("T").Options); got != want {
			t.Errorf("%q: got %q, want %q", comment, got, want)
		}
	}
}

func TestConstantsKeepTheirSourceOrder(t *testing.T) {
	file, err := describe(t, `type T struct{}
// +k8s:beta(since: "1.37")=+k8s:enum
type Phase string
type Bare string
const (
	Z Phase = "z"
	A Phase = Z + "a"
	hidden Phase = "h"
)`)
	if err != nil {
		t.Fatal(err)
	}
	want := "{\n  name: \"Phase\"\n  closed: true\n  constant { name: \"Z\" value: \"z\" }\n  constant { name: \"A\" value: \"za\" }\n}"
	if text := protofile.Print(file, nil); len(file.NamedTypes) != 1 || !strings.Contains(text, want) {
		t.Errorf("got\n%s", text)
	}
}
