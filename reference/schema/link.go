package schema

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// link works out each file's imports and checks what refers from one file to another.
// It also drops a field's `constants` when no file has that named type.
func link(units []*unit) error {
	var problems []error
	problem := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }

	homes := map[string]*unit{}
	namedTypes, kinds := map[string]bool{}, map[string]bool{}
	modules := map[string]*unit{}
	for _, u := range units {
		if other := modules[u.module]; other != nil && other.groupDir() != u.groupDir() {
			problem("%s and %s would both be the module %s", other.groupDir(), u.groupDir(), u.module)
		}
		modules[u.module] = u
		for _, named := range u.NamedTypes {
			namedTypes[u.Package+"."+named.Name] = true
		}
		for _, message := range u.Messages {
			name := "." + u.Package + "." + message.Name
			if other := homes[name]; other != nil {
				problem("%s is in both %s and %s", message.Name, other.Path, u.Path)
			}
			homes[name] = u
			kinds[u.APIVersion()+" "+message.Name] = message.Options.Has("kind")
		}
	}

	for _, u := range units {
		for _, message := range u.Messages {
			if successor := message.Options.Text("replacement"); successor != "" && !kinds[successor] {
				problem("%s.%s: its replacement %q is not in the schema; add a correction", u.Package, message.Name, successor)
			}
			for _, field := range message.Fields {
				if !namedTypes[field.Options.Text("constants")] {
					field.Options.Remove("constants")
				}
				home := homes[field.Type]
				if home == nil && strings.HasPrefix(field.Type, ".") {
					problem("%s.%s.%s: no file has the message %s", u.Package, message.Name, field.Name, field.Type)
				}
				if home != nil && home != u && !slices.Contains(u.imports, home) {
					u.imports = append(u.imports, home)
				}
			}
		}
		slices.SortFunc(u.imports, byPath)
		for _, imported := range u.imports {
			if imported.tier != tierStable && imported.tier != u.tier {
				problem("%s is %s and imports %s, which is %s; mark that one stable in packages.txt, and in its row of index.tsv if it has one", u.Path, u.tier, imported.Path, imported.tier)
			}
			if u.feature == "" && imported.feature != "" {
				problem("%s is always compiled and imports %s, which is not", u.Path, imported.Path)
			}
		}
	}
	return errors.Join(problems...)
}

func byPath(a, b *unit) int {
	return strings.Compare(a.Path, b.Path)
}
