package differences

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// An editor may change one addressable value, and reports whether it did.
// isElement is true for list elements and map values, and false for fields.
type editor func(value reflect.Value, isElement bool) bool

// edit offers every value in object to change, parents first. It stays out of
// interfaces: a Table cell is free-form JSON, in which [] and null do differ.
func edit(object runtime.Object, change editor) bool {
	return walk(reflect.ValueOf(object).Elem(), false, change)
}

func walk(value reflect.Value, isElement bool, change editor) bool {
	changed := change(value, isElement)
	switch value.Kind() {
	case reflect.Pointer:
		if !value.IsNil() {
			changed = walk(value.Elem(), false, change) || changed
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				changed = walk(field, false, change) || changed
			}
		}
	case reflect.Slice:
		if value.Type().Elem().Kind() == reflect.Uint8 {
			break
		}
		for i := range value.Len() {
			changed = walk(value.Index(i), true, change) || changed
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			element := reflect.New(value.Type().Elem()).Elem()
			element.Set(value.MapIndex(key))
			if walk(element, true, change) {
				value.SetMapIndex(key, element)
				changed = true
			}
		}
	}
	return changed
}
