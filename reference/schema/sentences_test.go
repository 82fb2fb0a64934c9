package schema

import (
	"slices"
	"strings"
	"testing"

	"k8s-types/reference/schema/pkglist"
	"k8s-types/reference/schema/protofile"
)

const (
	betaToys   = "k8s.io/api/toys/v1beta1"
	frozenToys = "proto/k8s.io/api/toys/v1alpha1/removed.proto"
	red        = `constant { name: "Red" value: "red" }`
)

func toysInTwoVersions() release {
	return release{
		{Path: toys}:     colors(red) + "message Toy {\noptional int32 size = 1 [@json) = \"Size\"];\noptional bool soft = 2;\noptional int32 age = 3;\n}",
		{Path: betaToys}: colors(red) + "message Toy {\noptional int32 Size = 1;\noptional string soft = 2;\noptional int32 age = 3 [@default_json) = \"1\"];\n}",
	}
}

func (r release) withRows(t *testing.T, tree Tree, lines ...string) (Tree, []string, error) {
	t.Helper()
	rows := Rows{}
	if err := rows.Add("rows.tsv", strings.Join(lines, "\n")); err != nil {
		return nil, nil, err
	}
	upstream := r.upstream(t)
	upstream.Comments = []protofile.Sentence{{Text: "Size is how large the toy\nis, in whole centimetres.", At: "types.go:7"}}
	return Plan(tree, upstream, rows)
}

func TestSentencesAreTakenInKeptAndCopied(t *testing.T) {
	r, tree := toysInTwoVersions(), emptyTree()
	tree[frozenToys] = "// Mine.\npackage k8s.io.api.toys.v1alpha1;\nmessage Toy {\n}\n"
	tree, undescribed, err := r.withRows(t, tree, "# A remark.", "toys.v1.Toy\tA plaything.", "toys.v1.Toy.Size\tIts height.",
		"toys.v1.Toy.soft\tWhether it yields.", "toys.v1.Toy.age\tIn years.", "toys.v1.Color#Red\tLike a \"ruby\".", "toys.v1beta1.Toy.soft\tHow it yields.")
	if err != nil || len(undescribed) > 0 {
		t.Fatal(err, undescribed)
	}
	tree[toysFile] = strings.Replace(tree[toysFile], "Its height.", "Its width.", 1)
	tree = upgrade(t, tree, r)
	shared := []string{"// A plaything.\nmessage Toy {", "  // Its width.\n  optional int32 ", `value: "red" doc: "Like a \"ruby\"." }`}
	wantText(t, tree, toysFile, shared...)
	wantText(t, tree, "proto/"+betaToys+"/generated.proto", append(shared, "// How it yields.\n  optional string soft = 2;\n  optional int32 age")...)
	wantText(t, tree, frozenToys, "// Mine.\n", shared[0])
	wantText(t, upgrade(t, tree, toy()), toysFile, shared...)
}

func TestSentencesFollowAKindToAnotherGroup(t *testing.T) {
	r := release{
		{Path: toys}:                       "option @group) = \"toys\";\noption @version) = \"v1\";\nmessage Toy {\noption @kind) = true;\n}",
		{Path: "k8s.io/api/old/v1beta1"}:   "message Toy {\noption @replacement) = \"toys/v1 Toy\";\n}",
		{Path: "k8s.io/api/other/v1beta1"}: "message Toy {\n}",
	}
	tree, _, err := r.withRows(t, emptyTree(), "toys.v1.Toy\tA plaything.")
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, tree, "proto/k8s.io/api/old/v1beta1/generated.proto", "// A plaything.\nmessage Toy")
	wantText(t, tree, "proto/k8s.io/api/other/v1beta1/generated.proto", "\n\nmessage Toy")
}

func TestStableItemsWithoutASentenceAreListed(t *testing.T) {
	r := toysInTwoVersions()
	r[pkglist.Entry{Path: "k8s.io/apimachinery/pkg/runtime"}] = "message Raw {\noptional .k8s.io.apimachinery.pkg.runtime.Raw flat = 1 [@inline) = true];\n}"
	_, undescribed, err := r.withRows(t, emptyTree(), "toys.v1.Toy.soft\tWhether it yields.")
	want := []string{"toys.v1.Color#Red", "toys.v1.Toy", "toys.v1.Toy.Size", "toys.v1.Toy.age", "runtime.Raw"}
	if err != nil || !slices.Equal(undescribed, want) {
		t.Errorf("got %v, %v", undescribed, err)
	}
}

func TestBadRowsAreLocated(t *testing.T) {
	for row, want := range map[string]string{
		"toys.v1.Toy.size\tIts height.":                                 "proto/ has nothing called toys.v1.Toy.size",
		"toys.v1.Toy.age In years.":                                     "want a key, a tab and a sentence",
		"toys.v1.Toy\tAnother.":                                         "toys.v1.Toy is also at rows.tsv:1",
		"toys.v1beta1.Toy\tAnother.":                                    "toys.v1beta1.Toy takes its sentence from toys.v1.Toy",
		"toys.v1.Toy.age\tIn `years.":                                   "toys.v1.Toy.age leaves a backtick open",
		"toys.v1.Toy.age\tIn <years>.":                                  "toys.v1.Toy.age has a bracket",
		"toys.v1.Toy.age\tIn\tyears.":                                   "toys.v1.Toy.age has a control character",
		"toys.v1.Toy.age\tIn years":                                     "toys.v1.Toy.age is not one or two",
		"toys.v1.Toy.age\tOne. Two. Three.":                             "toys.v1.Toy.age is not one or two",
		"toys.v1.Toy.age\tHow large the `toy` is in whole centimetres.": `toys.v1.Toy.age shares "how large the toy is in whole centimetres" with types.go:7`,
	} {
		_, _, err := toysInTwoVersions().withRows(t, emptyTree(), "toys.v1.Toy\tA plaything.", row)
		if err == nil || !strings.Contains(err.Error(), "rows.tsv:2: "+want) {
			t.Errorf("%q: got %v", row, err)
		}
	}
	const sevenWords = "toys.v1.Toy.Size\tHow large the toy is, in whole inches. Never `<none>`."
	if _, _, err := toysInTwoVersions().withRows(t, emptyTree(), sevenWords); err != nil {
		t.Error(err)
	}
}

func TestNoCommentIsDroppedOrLeftUnchecked(t *testing.T) {
	for body, want := range map[string]string{
		"// One.\n// Two.\nmessage Toy {\n}":                                ":3: a comment is one line",
		"// One.\n\nmessage Toy {\n}":                                       ":3: a comment is one line",
		"message Toy {\n// One.\n}":                                         ":4: a comment is one line",
		"message Toy {\n// One.\noptional .a.B b = 1 [@inline) = true];\n}": ":4: a comment is one line",
		"message Toy {\n}\n// One.":                                         ": the file ends early",
		"// How large the toy is in whole centimetres.\nmessage Toy {\n}":   ":2: toys.v1.Toy shares",
		colors(`constant { name: "Red" value: "red" doc: "No full stop" }`): ":4: toys.v1.Color#Red is not",
	} {
		tree := emptyTree()
		tree[toysFile] = "package k8s.io.api.toys.v1;\n" + expand(body)
		if _, _, err := toy().withRows(t, tree); err == nil || !strings.Contains(err.Error(), toysFile+want) {
			t.Errorf("%q: got %v", body, err)
		}
	}
}
