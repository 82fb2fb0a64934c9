package filling

import (
	"reflect"
	"testing"

	"k8s-types/reference/apis"
)

func newFiller(t *testing.T) *Filler {
	filler, err := New(apis.Scheme(), apis.Kinds())
	if err != nil {
		t.Fatal(err)
	}
	return filler
}

type fieldID struct {
	owner reflect.Type
	index int
}

// tally records, for each field of each struct in value, whether it was ever non-zero.
func tally(filler *Filler, value reflect.Value, set map[fieldID]bool) {
	switch value.Kind() {
	case reflect.Pointer:
		tally(filler, value.Elem(), set)
	case reflect.Slice, reflect.Map:
		for _, element := range value.Seq2() {
			tally(filler, element, set)
		}
	case reflect.Struct:
		for _, i := range filler.shapes.of(value.Type()).fields {
			if field := value.Field(i); filler.shapes.of(field.Type()).form != typeMetaForm {
				id := fieldID{value.Type(), i}
				set[id] = set[id] || !field.IsZero() || field.Kind() == reflect.Struct && field.NumField() == 0
				tally(filler, field, set)
			}
		}
	}
}

func TestEveryFieldIsSetByAllAndBySomeRandomFilling(t *testing.T) {
	filler := newFiller(t)
	byAll, byRandom := map[fieldID]bool{}, map[fieldID]bool{}
	for _, kind := range apis.Kinds() {
		tally(filler, reflect.ValueOf(filler.All(kind)), byAll)
		for i := range 100 {
			tally(filler, reflect.ValueOf(filler.Random(kind, 1, i)), byRandom)
		}
	}
	if len(byAll) < 4000 {
		t.Errorf("only %d fields were reached", len(byAll))
	}
	for id, set := range byAll {
		if !set || !byRandom[id] {
			t.Errorf("%v.%s: set by all: %v, at random: %v", id.owner, id.owner.Field(id.index).Name, set, byRandom[id])
		}
	}
}

func TestRandomFillingsDependOnlyOnKindSeedAndIndex(t *testing.T) {
	used, changedBySeed := newFiller(t), 0
	for _, kind := range apis.Kinds() {
		other := used.Random(kind, 2, 5)
		again := used.Random(kind, 1, 5)
		if !reflect.DeepEqual(again, newFiller(t).Random(kind, 1, 5)) {
			t.Errorf("%v differs between runs", kind)
		}
		if !reflect.DeepEqual(again, other) {
			changedBySeed++
		}
	}
	if changedBySeed < len(apis.Kinds())*9/10 {
		t.Errorf("the seed changed only %d kinds", changedBySeed)
	}
}
