// Package filling fills API objects by reflection: with nothing, with every
// field, or at random from a seed.
package filling

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Filler makes objects of a fixed set of kinds. It is not safe for concurrent use.
type Filler struct {
	types  map[schema.GroupVersionKind]reflect.Type
	kinds  map[reflect.Type][]schema.GroupVersionKind
	shapes shapes
}

// New returns a Filler for kinds, which must all be in scheme.
func New(scheme *runtime.Scheme, kinds []schema.GroupVersionKind) (*Filler, error) {
	filler := &Filler{
		types:  map[schema.GroupVersionKind]reflect.Type{},
		kinds:  map[reflect.Type][]schema.GroupVersionKind{},
		shapes: shapes{},
	}
	for _, kind := range kinds {
		object, err := scheme.New(kind)
		if err != nil {
			return nil, err
		}
		goType := reflect.TypeOf(object).Elem()
		filler.types[kind] = goType
		filler.kinds[goType] = append(filler.kinds[goType], kind)
	}
	return filler, nil
}

// None returns an object that holds only its apiVersion and kind.
func (f *Filler) None(kind schema.GroupVersionKind) runtime.Object {
	return f.make(kind, func(reflect.Value) {})
}

// All returns an object with a short value in every field. The values differ
// from each other, so that a codec which swaps two fields is caught.
func (f *Filler) All(kind schema.GroupVersionKind) runtime.Object {
	return f.make(kind, (&complete{shapes: f.shapes}).fill)
}

// Random returns the filling with this seed and index. It does not depend on
// which other fillings were made before it.
func (f *Filler) Random(kind schema.GroupVersionKind, seed uint64, index int) runtime.Object {
	stream := fnv.New64a()
	fmt.Fprintf(stream, "%s %s %d", kind.GroupVersion(), kind.Kind, index)
	source := rand.New(rand.NewPCG(seed, stream.Sum64()))
	filling := &random{
		scalars: scalars{Rand: source, invalidUTF8: source.IntN(20) == 0},
		empties: source.IntN(10) == 0,
		filler:  f,
		version: kind.GroupVersion(),
	}
	return f.make(kind, filling.fillRoot)
}

func (f *Filler) make(kind schema.GroupVersionKind, fill func(reflect.Value)) runtime.Object {
	value := reflect.New(f.types[kind])
	fill(value.Elem())
	object := value.Interface().(runtime.Object)
	object.GetObjectKind().SetGroupVersionKind(kind)
	return object
}
