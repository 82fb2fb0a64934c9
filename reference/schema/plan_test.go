package schema

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s-types/reference/schema/pkglist"
	"k8s-types/reference/schema/protofile"
)

const (
	toys     = "k8s.io/api/toys/v1"
	toysFile = "proto/" + toys + "/generated.proto"
)

// A release maps each line of packages.txt to its file's declarations, where "@" stands for "(k8s_types.".
type release map[pkglist.Entry]string

func emptyTree() Tree {
	return Tree{manifestPath: "before\n" + beginFeatures + endFeatures + "\nafter\n", protoDir + protofile.OptionsPath: "options"}
}

func (r release) plan(t *testing.T, current Tree) (Tree, error) {
	t.Helper()
	planned, _, err := Plan(current, r.upstream(t), nil)
	return planned, err
}

func (r release) upstream(t *testing.T) Upstream {
	t.Helper()
	var entries []pkglist.Entry
	var files []*protofile.File
	for entry, body := range r {
		text := "package " + strings.ReplaceAll(entry.Path, "/", ".") + ";\n" + expand(body)
		file, err := protofile.Parse(entry.Path+"/generated.proto", text)
		if err != nil {
			t.Fatal(err)
		}
		entries, files = append(entries, entry), append(files, file)
	}
	return Upstream{Entries: entries, Files: files}
}

// upgrade writes each release over the one before, and checks that a second run changes nothing.
func upgrade(t *testing.T, tree Tree, releases ...release) Tree {
	t.Helper()
	for _, r := range releases {
		var err error
		if tree, err = r.plan(t, tree); err != nil {
			t.Fatal(err)
		}
		if again, err := r.plan(t, tree); err != nil || !maps.Equal(again, tree) {
			t.Fatalf("a second run gave %v\n%v\nafter\n%v", err, again, tree)
		}
	}
	return tree
}

func expand(text string) string {
	return strings.ReplaceAll(text, "@", "(k8s_types.")
}

func toy(lines ...string) release {
	return release{{Path: toys}: "message Toy {\n" + strings.Join(lines, "\n") + "\n}"}
}

func colors(constants string) string {
	return "option @named_type) = {\nname: \"Color\"\n" + constants + "\n};\n"
}

func wantText(t *testing.T, tree Tree, name string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(tree[name], expand(part)) {
			t.Errorf("%s lacks\n%s\nin\n%s", name, expand(part), tree[name])
		}
	}
}

func TestDroppedFieldStaysInPlaceUntilItReturns(t *testing.T) {
	first := toy("optional bool a = 1;", `optional int32 b = 2 [@required) = true, @default_json) = "1"];`, "optional bool c = 3;")
	tree := upgrade(t, emptyTree(), first, toy("optional bool a = 1;", "optional bool c = 3;"))
	wantText(t, tree, toysFile, "a = 1;\n  optional int32 b = 2 [@omitempty) = true, deprecated = true];\n  optional bool c")
	if !maps.Equal(upgrade(t, tree, first), upgrade(t, emptyTree(), first)) {
		t.Error("a field that came back is still marked")
	}
}

func TestDroppedMessagesAndConstantsStay(t *testing.T) {
	const red, blue = `constant { name: "Red" value: "r\"ed" }`, `constant { name: "Blue" value: "blue" }`
	const color = `optional string color = 1 [@constants) = "k8s.io.api.toys.v1.Color"];`
	const paintedToy = "message Toy {\n" + color + "\n}\n"
	tree := upgrade(t, emptyTree(),
		release{{Path: toys}: colors(red+"\n"+blue) + paintedToy + "message Box {\n}"},
		release{{Path: toys}: colors(blue) + paintedToy},
		release{{Path: toys}: paintedToy})
	wantText(t, tree, toysFile, red, blue, color, "message Box {\n  option deprecated = true;\n}")

	wantText(t, upgrade(t, emptyTree(), toy(color)), toysFile, "color = 1;")
	_, err := release{{Path: toys}: colors(`constant { name: "Blue" value: "navy" }`)}.plan(t, tree)
	if err == nil || !strings.Contains(err.Error(), `Blue changed its value from "blue" to "navy"`) {
		t.Errorf("a changed constant gave %v", err)
	}
}

func TestDroppedPackageKeepsItsFeatureAndTier(t *testing.T) {
	first := toy()
	first[pkglist.Entry{Path: "k8s.io/api/games/v1beta1", Stable: true}] = "message Game {\noptional .k8s.io.api.toys.v1.Toy toy = 1;\n}"
	first[pkglist.Entry{Path: "k8s.io/api/kites/v1alpha1"}] = "message Kite {\n}"
	first[pkglist.Entry{Path: "k8s.io/api/demo/v1", OptIn: true}] = "message Demo {\n}"
	before := upgrade(t, emptyTree(), first)
	wantText(t, before, manifestPath, "before\n"+beginFeatures+`default = ["games", "toys"]
all-groups = ["games", "kites", "toys"]
demo = []
games = ["toys"]
kites = []
toys = []
`+endFeatures+"\nafter\n")

	after := upgrade(t, before, toy())
	wantText(t, after, manifestPath, before[manifestPath])
	wantText(t, after, protoDir+indexPath, before[protoDir+indexPath], "\tgames\tv1beta1\tgames\tstable\t")
	wantText(t, after, "proto/k8s.io/api/games/v1beta1/generated.proto", `import "k8s.io/api/toys/v1/generated.proto";`, "option deprecated = true;")

	delete(after, "proto/k8s.io/api/kites/v1alpha1/generated.proto")
	if _, err := toy().plan(t, after); err == nil || !strings.Contains(err.Error(), "missing: proto/k8s.io/api/kites/") {
		t.Errorf("a lost file gave %v", err)
	}
}

func TestBreakingChangesStopTheRun(t *testing.T) {
	released := upgrade(t, emptyTree(), toy("optional int32 size = 1;"))
	for line, want := range map[string]string{
		"optional int64 size = 1;":                    `Toy.size changed its type from "optional int32" to "optional int64"`,
		"repeated int32 size = 1;":                    "Toy.size changed its type",
		"optional int32 size = 2;":                    "Toy.size changed its number",
		"optional int32 size = 1 [@pointer) = true];": `from "value" to "pointer"`,
		"optional int32 size = 1 [@inline) = true];":  `from "value" to "inline"`,
		`optional int32 size = 1 [@json) = "Size"];`:  "Toy.size changed its JSON name",
		"optional int32 weight = 1;":                  "weight reuses its number 1",
		`optional int32 big = 2 [@json) = "size"];`:   `big reuses its JSON name "size"`,
		"option @custom_json) = true;":                "Toy changed its option custom_json",
	} {
		_, err := toy(line).plan(t, released)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), toysFile) {
			t.Errorf("%s: got %v, want a located error with %q", line, err, want)
		}
	}
	if _, err := toy("optional bool late = 1;").plan(t, upgrade(t, released, toy())); err == nil {
		t.Error("a number dropped two releases ago was reused")
	}
}

func TestJSONOnlyFieldsAreRenumbered(t *testing.T) {
	const jsonOnly = "option @json_only) = true;"
	tree := upgrade(t, emptyTree(), toy(jsonOnly, "optional bool a = 1;", "optional bool b = 2;"), toy(jsonOnly, "optional bool b = 1;"))
	wantText(t, tree, toysFile, "bool a = 1 [", "bool b = 2;")
}

func TestStableFileMayNotImportPrerelease(t *testing.T) {
	r := toy("optional .k8s.io.api.kites.v1alpha1.Kite kite = 1;")
	r[pkglist.Entry{Path: "k8s.io/api/kites/v1alpha1"}] = "message Kite {\n}"
	if _, err := r.plan(t, emptyTree()); err == nil || !strings.Contains(err.Error(), "which is prerelease") {
		t.Errorf("got %v", err)
	}
}

func TestFrozenFileIsIndexedAndKeepsItsDeclarations(t *testing.T) {
	const name = "proto/" + toys + "/removed.proto"
	tree := emptyTree()
	tree[name] = expand(`// Mine.
syntax = "proto2";

package k8s.io.api.toys.v1;

import "k8s_types/options.proto";

option @version) = "v1";

message Old {
  option @kind) = true;
}
`)
	planned := upgrade(t, tree, toy())
	wantText(t, planned, name, tree[name])
	wantText(t, planned, protoDir+indexPath, "removed.proto\tk8s.io.api.toys.v1\ttoys\tv1\ttoys\tremoved\tv1\tOld\n")
}

func TestDifferences(t *testing.T) {
	tree := upgrade(t, emptyTree(), toy())
	delete(tree, protoDir+indexPath)
	tree["proto/stray.proto"] = "anything"
	stale, missing, extra := tree.Differences(upgrade(t, tree, toy("optional bool a = 1;")))
	if !slices.Equal(stale, []string{toysFile}) || !slices.Equal(missing, []string{"proto/index.tsv"}) || !slices.Equal(extra, []string{"proto/stray.proto"}) {
		t.Errorf("stale %v, missing %v, extra %v", stale, missing, extra)
	}
}

func TestDamagedFileIsNotOverwritten(t *testing.T) {
	tree := upgrade(t, emptyTree(), toy())
	tree[toysFile] = "package a;\n<<<<<<< HEAD\n"
	if _, err := toy().plan(t, tree); err == nil || !strings.Contains(err.Error(), toysFile+":2:") {
		t.Errorf("got %v", err)
	}
}
