// Package differences applies the library's deliberate differences from Go to
// a decoded object, so that Go can say which bytes the library must write.
package differences

import (
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Rule is one named difference.
type Rule struct {
	// Name is the test in its row of docs/differences.md.
	Name string
	// Apply edits the object in place. It reports false only if nothing changed.
	Apply func(runtime.Object) bool
}

// Rules lists every difference that can change the bytes of a known field.
var Rules = []Rule{
	{"nil_and_empty_are_one", mergeNilAndEmpty},
	{"invalid_utf8_in_protobuf_becomes_a_replacement_for_each_byte", func(o runtime.Object) bool { return edit(o, replaceInvalidUTF8) }},
	{"a_time_is_cut_when_it_is_made", func(o runtime.Object) bool { return edit(o, cutTime) }},
}

func mergeNilAndEmpty(object runtime.Object) bool {
	items := listItems(object)
	return edit(object, func(value reflect.Value, isElement bool) bool {
		kind := value.Kind()
		if kind != reflect.Slice && kind != reflect.Map || value.Len() > 0 {
			return false
		}
		wantEmpty := kind == reflect.Slice && (isElement || value.Addr().Interface() == items)
		switch {
		case wantEmpty && value.IsNil():
			value.Set(reflect.MakeSlice(value.Type(), 0, 0))
		case !wantEmpty && !value.IsNil():
			value.SetZero()
		default:
			return false
		}
		return true
	})
}

// listItems returns a pointer to a list kind's items, and nil for other kinds.
func listItems(object runtime.Object) any {
	value := reflect.ValueOf(object).Elem()
	items := value.FieldByName("Items")
	if !strings.HasSuffix(value.Type().Name(), "List") || !items.IsValid() || !value.FieldByName("ListMeta").IsValid() {
		return nil
	}
	return items.Addr().Interface()
}

// ValidUTF8 replaces each invalid byte with U+FFFD. strings.ToValidUTF8 would
// replace a whole run of them with one.
func ValidUTF8(text string) string {
	return string([]rune(text))
}

func replaceInvalidUTF8(value reflect.Value, _ bool) bool {
	switch value.Kind() {
	case reflect.String:
		if !utf8.ValidString(value.String()) {
			value.SetString(ValidUTF8(value.String()))
			return true
		}
	case reflect.Map:
		keys := value.MapKeys()
		if slices.ContainsFunc(keys, func(key reflect.Value) bool { return !utf8.ValidString(key.String()) }) {
			// Where keys collide, the last in Go's wire order wins.
			slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
			repaired := reflect.MakeMap(value.Type())
			for _, key := range keys {
				repaired.SetMapIndex(reflect.ValueOf(ValidUTF8(key.String())).Convert(key.Type()), value.MapIndex(key))
			}
			value.Set(repaired)
			return true
		}
	}
	return false
}

func cutTime(value reflect.Value, _ bool) bool {
	if value.Kind() != reflect.Struct {
		return false
	}
	cut := func(instant *time.Time, unit time.Duration) bool {
		before := *instant
		*instant = before.Truncate(unit)
		return !instant.Equal(before)
	}
	switch instant := value.Addr().Interface().(type) {
	case *metav1.Time:
		return cut(&instant.Time, time.Second)
	case *metav1.MicroTime:
		return cut(&instant.Time, time.Microsecond)
	}
	return false
}
