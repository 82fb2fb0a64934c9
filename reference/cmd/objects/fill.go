package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/filling"
	"k8s-types/reference/internal/serializers"
)

// Indented JSON is large, and the same code writes it for every filling.
const prettyRandomFillings = 3

// A vector is one filled object, and what Go makes of its two encodings.
type vector struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	// Filling is "none", "all" or "random-N", with N from 0.
	Filling string `json:"filling"`
	JSON    []byte `json:"json"`
	// Proto is null for a kind that has no protobuf form.
	Proto []byte `json:"proto"`
	// Go has an outcome per direction, without bytes if they equal JSON or Proto.
	Go map[string]outcome `json:"go"`
	// Adjusted has only the directions that a named difference changes.
	Adjusted map[string]adjustment `json:"adjusted"`
}

func fill(out io.Writer, count int, seed uint64) error {
	scheme, kinds := apis.Scheme(), apis.Kinds()
	set := serializers.New(scheme)
	filler, err := filling.New(scheme, kinds)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(out, 1<<16)
	lines := json.NewEncoder(buffered)
	for _, kind := range kinds {
		write := func(name string, object runtime.Object, pretty bool) error {
			line, err := newVector(set, kind, name, object, pretty)
			if err != nil {
				return fmt.Errorf("%s %s, filling %s: %w", kind.GroupVersion(), kind.Kind, name, err)
			}
			return lines.Encode(line)
		}
		if err := write("none", filler.None(kind), true); err != nil {
			return err
		}
		if err := write("all", filler.All(kind), true); err != nil {
			return err
		}
		for i := range count {
			if err := write(fmt.Sprintf("random-%d", i), filler.Random(kind, seed, i), i < prettyRandomFillings); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}

func newVector(set *serializers.Set, kind schema.GroupVersionKind, name string, object runtime.Object, pretty bool) (*vector, error) {
	if kind == serializers.Discovery {
		object.GetObjectKind().SetGroupVersionKind(schema.GroupVersionKind{Kind: kind.Kind})
	}
	line := &vector{Filling: name, Go: map[string]outcome{}, Adjusted: map[string]adjustment{}}
	line.APIVersion, line.Kind = kind.ToAPIVersionAndKind()

	var err error
	if line.JSON, err = set.Encode(object, serializers.JSON); err != nil {
		return nil, err
	}
	fromJSON := targets{"jsonToJson": serializers.JSON, "jsonToProto": serializers.Protobuf}
	if pretty {
		fromJSON["pretty"] = serializers.Pretty
	}
	fromProto := targets{"protoToJson": serializers.JSON, "protoToProto": serializers.Protobuf}

	switch line.Proto, err = set.Encode(object, serializers.Protobuf); {
	case protobuf.IsNotMarshalable(err):
		line.fail(fromProto, err)
	case err != nil:
		return nil, err
	default:
		line.record(set, kind, line.Proto, fromProto)
	}
	line.record(set, kind, line.JSON, fromJSON)
	return line, nil
}

func (v *vector) record(set *serializers.Set, kind schema.GroupVersionKind, input []byte, wanted targets) {
	object, err := set.DecodeAs(input, kind)
	if err != nil {
		v.fail(wanted, err)
		return
	}
	reencode(set, object, wanted, v.Go, v.Adjusted)
	own := map[serializers.Format][]byte{serializers.JSON: v.JSON, serializers.Protobuf: v.Proto}
	for name, format := range wanted {
		if result := v.Go[name]; result.Error == "" && bytes.Equal(result.Bytes, own[format]) {
			v.Go[name] = outcome{}
		}
	}
}

func (v *vector) fail(wanted targets, err error) {
	for name := range wanted {
		v.Go[name] = outcome{Error: err.Error()}
	}
}
