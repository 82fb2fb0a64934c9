package schema

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	"k8s-types/reference/schema/protofile"
)

// Rows are sentences by key: `core.v1.Pod`, `core.v1.Pod.spec` or `core.v1.PodPhase#PodRunning`.
type Rows map[string]protofile.Sentence

// Add takes in a file whose lines are a key, a tab and a sentence.
func (r Rows) Add(path, text string) error {
	var problems []error
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		at := fmt.Sprintf("%s:%d", path, i+1)
		if key, sentence, ok := strings.Cut(line, "\t"); !ok {
			problems = append(problems, fmt.Errorf("%s: want a key, a tab and a sentence", at))
		} else if first, ok := r[key]; ok {
			problems = append(problems, fmt.Errorf("%s: %s is also at %s", at, key, first.At))
		} else {
			r[key] = protofile.Sentence{Text: strings.TrimSpace(sentence), At: at}
		}
	}
	return errors.Join(problems...)
}

// item is a message, a field or a constant.
type item struct {
	// name is the key without the module and the version.
	name string
	// shape must be equal for two versions to share a sentence.
	shape    string
	sentence *protofile.Sentence
}

// items leaves out inline fields, whose own fields stand in their place.
func items(file *protofile.File) (all []item) {
	for _, named := range file.NamedTypes {
		for i, constant := range named.Constants {
			all = append(all, item{named.Name + "#" + constant.Name, constant.Value, &named.Constants[i].Sentence})
		}
	}
	for _, message := range file.Messages {
		all = append(all, item{message.Name, "", &message.Sentence})
		for _, field := range message.Fields {
			if name := field.JSONName(); name != "" {
				typeName := field.Type[strings.LastIndex(field.Type, ".")+1:]
				shape := fmt.Sprintln(field.Label, typeName, field.Options.Text("default_json"))
				all = append(all, item{message.Name + "." + name, shape, &field.Sentence})
			}
		}
	}
	return all
}

func (u *unit) key(it item) string {
	return strings.TrimSuffix(u.module+"."+u.version, ".") + "." + it.name
}

// keepSentences copies the released file's sentences into the one that replaces it.
func keepSentences(released, fresh *protofile.File) {
	kept := map[string]protofile.Sentence{}
	for _, it := range items(released) {
		kept[it.name] = *it.sentence
	}
	for _, it := range items(fresh) {
		*it.sentence = kept[it.name]
	}
}

// describe puts the rows in their places, and copies the stable sentences into the other versions.
// It returns every sentence that is no copy, and the keys of the stable items that have none.
func describe(units []*unit, rows Rows) (originals Rows, undescribed []string, err error) {
	var problems []error
	originals, unplaced := Rows{}, maps.Clone(rows)
	for _, u := range units {
		for _, it := range items(u.File) {
			key := u.key(it)
			if row, ok := rows[key]; ok {
				*it.sentence = row
				delete(unplaced, key)
			}
			if it.sentence.Text != "" {
				originals[key] = *it.sentence
			} else if u.tier == tierStable {
				undescribed = append(undescribed, key)
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(unplaced)) {
		problems = append(problems, fmt.Errorf("%s: proto/ has nothing called %s", rows[key].At, key))
	}

	for _, u := range units {
		sources := stableSentences(u, units)
		for _, it := range items(u.File) {
			source, ok := sources[item{name: it.name, shape: it.shape}]
			if !ok {
				continue
			}
			key := u.key(it)
			if row, ok := rows[key]; ok {
				problems = append(problems, fmt.Errorf("%s: %s takes its sentence from %s", row.At, key, source))
			}
			*it.sentence = originals[source]
			delete(originals, key)
		}
	}
	return originals, undescribed, errors.Join(problems...)
}

// stableSentences gives the key of each sentence that u may copy: from its own group, or from one that its kinds moved to.
func stableSentences(u *unit, units []*unit) map[item]string {
	if u.tier == tierStable {
		return nil
	}
	related := slices.DeleteFunc(slices.Clone(units), func(other *unit) bool {
		movedThere := func(m *protofile.Message) bool {
			return strings.HasPrefix(m.Options.Text("replacement"), other.APIVersion()+" ")
		}
		return other.tier != tierStable || other.module != u.module && !slices.ContainsFunc(u.Messages, movedThere)
	})
	// The last one wins: u's own group, and in it the most mature version.
	rank := func(other *unit) int {
		if other.module == u.module {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(related, func(a, b *unit) int {
		return cmp.Or(rank(a)-rank(b), version.CompareKubeAwareVersionStrings(a.version, b.version))
	})
	sources := map[item]string{}
	for _, other := range related {
		for _, it := range items(other.File) {
			if it.sentence.Text != "" {
				sources[item{name: it.name, shape: it.shape}] = other.key(it)
			}
		}
	}
	return sources
}
