package extract

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"k8s-types/reference/schema/pkglist"
	"k8s-types/reference/schema/protofile"
)

var (
	upstreamComment = regexp.MustCompile(`(?s:/\*.*?\*/)|//.*`)
	upstreamPackage = regexp.MustCompile(`(?m)^package (\S+);`)
	upstreamMessage = regexp.MustCompile(`(?s)message (\w+) \{(.*?)\}`)
	localType       = regexp.MustCompile(`^(optional |repeated |map<string, )([A-Z])`)
)

// The checked-in files are compared, so this also shows that printing loses nothing.
func TestWireFormIsUpstreams(t *testing.T) {
	entries, err := pkglist.Read("../../packages.txt")
	if err != nil {
		t.Fatal(err)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles}, pkglist.Paths(entries)...)
	if err != nil || len(loaded) != len(entries) {
		t.Fatalf("loaded %d of %d packages: %v", len(loaded), len(entries), err)
	}
	messages, fields := 0, 0
	for _, pkg := range loaded {
		want := upstreamMessages(read(t, filepath.Join(pkg.Dir, "generated.proto")))
		file, err := protofile.Parse(pkg.PkgPath, read(t, filepath.Join("../../../proto", pkg.PkgPath, "generated.proto")))
		if err != nil {
			t.Fatal(err)
		}
		got := ourMessages(file)
		if len(want) == 0 || !slices.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
			t.Errorf("%s: we have the messages\n%v\nand upstream has\n%v", pkg.PkgPath, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
		for name, lines := range want {
			if !slices.Equal(got[name], lines) {
				t.Errorf("%s: we have\n%q\nand upstream has\n%q", name, got[name], lines)
			}
			messages, fields = messages+1, fields+len(lines)
		}
	}
	t.Logf("compared %d files, %d messages and %d fields", len(loaded), messages, fields)
}

func upstreamMessages(text string) map[string][]string {
	text = upstreamComment.ReplaceAllString(text, "")
	pkg := upstreamPackage.FindStringSubmatch(text)[1]
	messages := map[string][]string{}
	for _, match := range upstreamMessage.FindAllStringSubmatch(text, -1) {
		var lines []string
		for line := range strings.SplitSeq(match[2], ";") {
			if line = strings.TrimSpace(line); line != "" {
				lines = append(lines, localType.ReplaceAllString(line, "${1}."+pkg+".${2}"))
			}
		}
		messages[pkg+"."+match[1]] = slices.Sorted(slices.Values(lines))
	}
	return messages
}

func ourMessages(file *protofile.File) map[string][]string {
	messages := map[string][]string{}
	for _, message := range file.Messages {
		if message.Options.Has("json_only") || message.Options.Has(protofile.Deprecated) {
			continue
		}
		var lines []string
		for _, field := range message.Fields {
			if !field.Options.Has(protofile.Deprecated) {
				lines = append(lines, fmt.Sprintf("%s %s = %d", field.FullType(), field.Name, field.Number))
			}
		}
		messages[file.Package+"."+message.Name] = slices.Sorted(slices.Values(lines))
	}
	return messages
}

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestConstantsOfAnotherPackagesType(t *testing.T) {
	file, err := protofile.Parse(metaPath, read(t, filepath.Join("../../../proto", metaPath, "generated.proto")))
	if err != nil {
		t.Fatal(err)
	}
	fromPolicy := func(c protofile.Constant) bool {
		return c.Name == "DisruptionBudgetCause" && c.Value == "DisruptionBudget"
	}
	if !slices.ContainsFunc(file.NamedType("CauseType").Constants, fromPolicy) {
		t.Error("CauseType lacks DisruptionBudgetCause")
	}
	// meta/v1beta1 repeats these three.
	if got := file.NamedType("ConditionStatus").Constants; len(got) != 3 {
		t.Errorf("ConditionStatus has %v", got)
	}
}
