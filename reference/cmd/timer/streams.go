package main

import (
	"bytes"
	"errors"
	"io"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"
	"k8s.io/apimachinery/pkg/util/yaml"

	"k8s-types/reference/apis"
)

// How far kubectl looks ahead to tell JSON from YAML.
const sniffLength = 4096

// A streamReader decodes each object of a stream, drops it, and returns the count.
type streamReader func(data []byte) (int, error)

func streamJob(read streamReader, data []byte) job {
	return func() error {
		count, err := read(data)
		if err == nil && count == 0 {
			return errors.New("the stream holds no objects")
		}
		return err
	}
}

func readProtobufWatch(data []byte) (int, error) {
	bare := protobuf.NewRawSerializer(apis.Scheme(), apis.Scheme())
	return readWatch(data, protobuf.LengthDelimitedFramer, bare, codecs.Protobuf)
}

func readJSONWatch(data []byte) (int, error) {
	return readWatch(data, json.Framer, codecs.JSON, codecs.JSON)
}

func readWatch(data []byte, framer runtime.Framer, events, objects runtime.Decoder) (int, error) {
	stream := streaming.NewDecoder(framer.NewFrameReader(io.NopCloser(bytes.NewReader(data))), events)
	for count := 0; ; count++ {
		var event metav1.WatchEvent
		if _, _, err := stream.Decode(nil, &event); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
		if _, err := runtime.Decode(objects, event.Object.Raw); err != nil {
			return count, err
		}
	}
}

func readBundle(data []byte) (int, error) {
	stream := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(data), sniffLength)
	for count := 0; ; {
		var document runtime.RawExtension
		if err := stream.Decode(&document); errors.Is(err, io.EOF) {
			return count, nil
		} else if err != nil {
			return count, err
		}
		if len(document.Raw) == 0 {
			continue // Empty, null, or nothing but comments.
		}
		if _, err := runtime.Decode(codecs.JSON, document.Raw); err != nil {
			return count, err
		}
		count++
	}
}
