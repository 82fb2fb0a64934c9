package filling

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A form says how values of a type are made.
type form int

const (
	plainForm form = iota // by its reflect.Kind
	typeMetaForm
	timeForm
	quantityForm
	intOrStringForm
	rawJSONForm
	unknownForm
	boolOrSchemaForm
	listOrSchemaForm
)

func formOf(t reflect.Type) form {
	switch t {
	case reflect.TypeFor[metav1.TypeMeta]():
		return typeMetaForm
	case reflect.TypeFor[metav1.Time](), reflect.TypeFor[metav1.MicroTime]():
		return timeForm
	case reflect.TypeFor[resource.Quantity]():
		return quantityForm
	case reflect.TypeFor[intstr.IntOrString]():
		return intOrStringForm
	case reflect.TypeFor[runtime.RawExtension](), reflect.TypeFor[metav1.FieldsV1]():
		return rawJSONForm
	case reflect.TypeFor[runtime.Unknown]():
		return unknownForm
	}
	// By name, because each apiextensions version has its own copy of these.
	if strings.Contains(t.PkgPath(), "/apiextensions/") {
		switch t.Name() {
		case "JSON":
			return rawJSONForm
		case "JSONSchemaPropsOrBool":
			return boolOrSchemaForm
		case "JSONSchemaPropsOrArray", "JSONSchemaPropsOrStringArray":
			return listOrSchemaForm
		}
	}
	return plainForm
}

// A shape is what the fillers need to know of a type.
type shape struct {
	form form
	// fields are the indexes of a struct's encoded fields.
	fields []int
	// leaves counts the values in a full filling, going round no cycle.
	leaves int
	// recursive is true for a struct that can hold itself, and for pointers,
	// lists and maps of such structs.
	recursive bool
}

type shapes map[reflect.Type]*shape

func (s shapes) of(t reflect.Type) *shape {
	if known, ok := s[t]; ok {
		return known
	}
	base := baseType(t)
	found := &shape{
		form:      formOf(t),
		fields:    encodedFields(t),
		leaves:    countLeaves(base, map[reflect.Type]bool{}),
		recursive: reaches(base, base, map[reflect.Type]bool{}),
	}
	s[t] = found
	return found
}

// baseType strips pointers, lists and maps.
func baseType(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		t = t.Elem()
	}
	return t
}

func encodedFields(t reflect.Type) (indexes []int) {
	form := formOf(t)
	if t.Kind() != reflect.Struct || form != plainForm && form != boolOrSchemaForm && form != listOrSchemaForm {
		return nil
	}
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() && field.Tag.Get("json") != "-" {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func countLeaves(t reflect.Type, open map[reflect.Type]bool) int {
	if open[t] {
		return 1
	}
	open[t] = true
	defer delete(open, t)
	total := 0
	for _, i := range encodedFields(t) {
		total += countLeaves(baseType(t.Field(i).Type), open)
	}
	return max(total, 1)
}

func reaches(from, target reflect.Type, seen map[reflect.Type]bool) bool {
	seen[from] = true
	for _, i := range encodedFields(from) {
		next := baseType(from.Field(i).Type)
		if next == target || !seen[next] && reaches(next, target, seen) {
			return true
		}
	}
	return false
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// allocate points value at a new zero value, and returns that.
func allocate(value reflect.Value) reflect.Value {
	value.Set(reflect.New(value.Type().Elem()))
	return value.Elem()
}

func setEntry(entries reflect.Value, key string, element reflect.Value) {
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(entries.Type()))
	}
	entries.SetMapIndex(reflect.ValueOf(key).Convert(entries.Type().Key()), element)
}

// setRaw fills a value of the form rawJSONForm.
func setRaw(value reflect.Value, text []byte) {
	if fields, ok := value.Addr().Interface().(*metav1.FieldsV1); ok {
		fields.SetRawBytes(text)
		return
	}
	value.FieldByName("Raw").SetBytes(text)
}
