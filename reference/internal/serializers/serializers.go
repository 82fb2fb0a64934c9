// Package serializers reads and writes objects with apimachinery's own
// serializers, with no defaulting and no conversion between versions.
package serializers

import (
	"bytes"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
)

// Format is an encoding that objects can be written in.
type Format int

const (
	// JSON is the compact form, without its final newline.
	JSON Format = iota
	// Pretty is indented JSON.
	Pretty
	// Protobuf includes the envelope.
	Protobuf
)

// Discovery is the one kind that servers send without an apiVersion.
var Discovery = schema.GroupVersionKind{Version: "v1", Kind: "APIVersions"}

// Set holds one serializer per format, over one scheme.
type Set struct {
	JSON     *json.Serializer
	Pretty   *json.Serializer
	Protobuf *protobuf.Serializer
}

// New returns the serializers for the kinds of scheme.
func New(scheme *runtime.Scheme) *Set {
	return &Set{
		JSON:     json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{}),
		Pretty:   json.NewSerializerWithOptions(json.DefaultMetaFactory, scheme, scheme, json.SerializerOptions{Pretty: true}),
		Protobuf: protobuf.NewSerializer(scheme, scheme),
	}
}

// Encode writes object with the apiVersion and kind that it holds.
func (s *Set) Encode(object runtime.Object, format Format) (data []byte, err error) {
	defer panicToError(&err)
	switch format {
	case Protobuf:
		return runtime.Encode(s.Protobuf, object)
	case Pretty:
		return runtime.Encode(s.Pretty, object)
	default:
		data, err = runtime.Encode(s.JSON, object)
		return bytes.TrimSuffix(data, []byte("\n")), err
	}
}

// Decode reads JSON or enveloped protobuf as the kind that it declares.
func (s *Set) Decode(data []byte) (runtime.Object, error) {
	return s.DecodeAs(data, schema.GroupVersionKind{})
}

// DecodeAs is Decode with a kind to assume where the input declares none. The
// result holds only what the input declared.
func (s *Set) DecodeAs(data []byte, assumed schema.GroupVersionKind) (object runtime.Object, err error) {
	defer panicToError(&err)
	var decoder runtime.Decoder = s.JSON
	if enveloped, _, _ := s.Protobuf.RecognizesData(data); enveloped {
		decoder = s.Protobuf
	}
	_, declared, err := decoder.Decode(data, nil, &runtime.Unknown{})
	if err != nil {
		return nil, err
	}
	if *declared == (schema.GroupVersionKind{Kind: Discovery.Kind}) {
		assumed = Discovery
	}
	object, _, err = decoder.Decode(data, &assumed, nil)
	if err != nil {
		return nil, err
	}
	object.GetObjectKind().SetGroupVersionKind(*declared)
	return object, nil
}

// A panic on one odd input is an answer, and must not end a long run.
func panicToError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
