package filling

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/intstr"

	"k8s-types/reference/internal/differences"
)

const (
	// Even the smallest kinds must often leave a field out.
	maxDensity    = 0.6
	randomNesting = 4
	schemaDensity = 0.14
)

// random makes one random filling.
//
// Its methods pass down a density: the chance that any one leaf below is set.
// A subtree is present about as often as one of its leaves is, so a field ten
// levels down is covered as well as one at the top, and a Pod stays small.
type random struct {
	scalars
	// empties allows the values in which Go tells nil from empty.
	empties bool
	filler  *Filler
	version schema.GroupVersion
	nesting int
}

func (r *random) shape(value reflect.Value) *shape {
	return r.filler.shapes.of(value.Type())
}

func (r *random) fillRoot(value reflect.Value) {
	wantedLeaves := float64(15 + r.IntN(90))
	r.fill(value, wantedLeaves/float64(r.shape(value).leaves))
}

// field leaves a field absent, makes it present but zero, or fills it.
func (r *random) field(value reflect.Value, density float64) {
	shape := r.shape(value)
	if value.Kind() == reflect.Struct && shape.form == plainForm {
		r.fill(value, density)
		return
	}
	present := 1 - math.Pow(1-density, float64(shape.leaves))
	inner := density / present
	if shape.recursive && r.nesting > 0 {
		if r.nesting >= randomNesting {
			return
		}
		density = schemaDensity / float64(r.nesting)
		present, inner = density, schemaDensity
	}
	switch {
	case r.chance(min(present, 0.9)):
		r.fill(value, inner)
	case r.chance(density / 2):
		r.zero(value)
	case r.empties && r.chance(0.3):
		makeEmpty(value)
	}
}

// zero makes a pointer to the zero value, or a collection of one zero value.
func (r *random) zero(value reflect.Value) {
	switch {
	case value.Kind() == reflect.Pointer:
		allocate(value)
	case isBytes(value.Type()):
	case value.Kind() == reflect.Slice:
		value.Set(reflect.Append(value, r.zeroElement(value.Type().Elem())))
	case value.Kind() == reflect.Map:
		setEntry(value, r.text(), r.zeroElement(value.Type().Elem()))
	}
}

func makeEmpty(value reflect.Value) {
	switch value.Kind() {
	case reflect.Slice:
		value.Set(reflect.MakeSlice(value.Type(), 0, 0))
	case reflect.Map:
		value.Set(reflect.MakeMap(value.Type()))
	}
}

func (r *random) zeroElement(t reflect.Type) reflect.Value {
	element := reflect.New(t).Elem()
	if !r.empties || r.chance(0.3) {
		makeEmpty(element)
	}
	return element
}

func (r *random) element(t reflect.Type, density float64) reflect.Value {
	if r.chance(0.1) || r.empties && t.Kind() == reflect.Slice && r.chance(0.4) {
		return r.zeroElement(t)
	}
	element := reflect.New(t).Elem()
	r.fill(element, density)
	return element
}

func (r *random) fill(value reflect.Value, density float64) {
	density = min(density, maxDensity)
	switch shape := r.shape(value); shape.form {
	case timeForm:
		value.Field(0).Set(reflect.ValueOf(r.instant()))
	case quantityForm:
		value.Set(reflect.ValueOf(r.quantity()))
	case intOrStringForm:
		value.Set(reflect.ValueOf(r.intOrString()))
	case rawJSONForm:
		setRaw(value, r.rawJSON())
	case unknownForm:
		value.Set(reflect.ValueOf(r.unknown()))
	case boolOrSchemaForm:
		arm := r.IntN(4)
		value.FieldByName("Allows").SetBool(arm > 0)
		if arm > 1 {
			r.fill(value.FieldByName("Schema"), density)
		}
	case listOrSchemaForm:
		r.fill(value.Field(r.IntN(2)), density)
	default:
		r.fillPlain(value, shape, density)
	}
}

func (r *random) fillPlain(value reflect.Value, shape *shape, density float64) {
	switch value.Kind() {
	case reflect.Bool:
		value.SetBool(true)
	case reflect.Int, reflect.Int32, reflect.Int64:
		value.SetInt(r.integer(value.Type().Bits()))
	case reflect.Float64:
		value.SetFloat(r.float())
	case reflect.String:
		value.SetString(r.text())
	case reflect.Interface:
		if cell := r.cell(2); cell != nil {
			value.Set(reflect.ValueOf(cell))
		}
	case reflect.Pointer:
		r.fill(allocate(value), density)
	case reflect.Slice:
		if isBytes(value.Type()) {
			value.SetBytes(r.bytes())
			return
		}
		count := r.count(shape)
		for range count {
			value.Set(reflect.Append(value, r.element(value.Type().Elem(), density/float64(count))))
		}
	case reflect.Map:
		keys := r.keys(r.count(shape))
		for _, key := range keys {
			setEntry(value, key, r.element(value.Type().Elem(), density/float64(len(keys))))
		}
	case reflect.Struct:
		r.fillStruct(value, shape, density)
	default:
		panic(fmt.Sprintf("filling: no rule for type %s", value.Type()))
	}
}

func (r *random) fillStruct(value reflect.Value, shape *shape, density float64) {
	if shape.recursive {
		r.nesting++
		defer func() { r.nesting-- }()
	}
	for _, i := range shape.fields {
		if field := value.Field(i); r.shape(field).form == typeMetaForm {
			r.nestedKind(field, value.Type())
		} else {
			r.field(field, density)
		}
	}
}

// nestedKind sometimes gives a struct its own kind, its apiVersion, or both.
func (r *random) nestedKind(typeMeta reflect.Value, owner reflect.Type) {
	kinds := r.filler.kinds[owner]
	if len(kinds) == 0 || !r.chance(0.25) {
		return
	}
	sameVersion := slices.IndexFunc(kinds, func(k schema.GroupVersionKind) bool { return k.GroupVersion() == r.version })
	apiVersion, kind := kinds[max(sameVersion, 0)].ToAPIVersionAndKind()
	omitted := r.IntN(8)
	if omitted != 0 {
		typeMeta.FieldByName("Kind").SetString(kind)
	}
	if omitted != 1 {
		typeMeta.FieldByName("APIVersion").SetString(apiVersion)
	}
}

// count is the length of a list or map. Only those of leaves are ever long.
func (r *random) count(shape *shape) int {
	if shape.leaves == 1 && r.chance(0.03) {
		return 4 + r.IntN(14)
	}
	return pick(r.Rand, 1, 1, 1, 2, 2, 3)
}

// keys returns up to count keys that stay distinct once their UTF-8 is repaired.
func (s scalars) keys(count int) (keys []string) {
	seen := map[string]bool{}
	for range count {
		key := s.text()
		if len(keys) > 0 && s.chance(0.25) {
			key = keys[len(keys)-1] + s.fragment() // A shared prefix tests the sorting.
		} else if s.chance(0.04) {
			key = ""
		}
		if repaired := differences.ValidUTF8(key); !seen[repaired] {
			seen[repaired] = true
			keys = append(keys, key)
		}
	}
	return keys
}

func (r *random) intOrString() intstr.IntOrString {
	switch r.IntN(5) {
	case 0, 1:
		return intstr.FromInt32(int32(r.integer(32)))
	case 2:
		return intstr.FromString(pick(r.Rand, "", "0", "4", "-1", "25%", "http", "null"))
	default:
		return intstr.FromString(r.text())
	}
}

func (r *random) unknown() runtime.Unknown {
	unknown := runtime.Unknown{Raw: r.rawJSON(), ContentType: pick(r.Rand, "", runtime.ContentTypeJSON)}
	if r.chance(0.3) {
		unknown.APIVersion, unknown.Kind = r.text(), r.text()
	}
	if r.chance(0.1) {
		unknown.ContentEncoding = r.text()
	}
	return unknown
}
