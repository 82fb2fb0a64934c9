// Command workloads writes the benchmark's inputs into a directory, as a server
// would send them. They are seeded, so every run with one seed writes the same bytes.
//
//	workloads DIR [SEED]
package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/apimachinery/pkg/runtime/serializer/streaming"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/serializers"
)

func main() {
	if len(os.Args) == 3 {
		seed = os.Args[2]
	} else if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: workloads DIR [SEED]")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "workloads:", err)
		os.Exit(1)
	}
}

func write(dir string) error {
	files, err := generate()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the contents of each file, by name.
func generate() (files map[string][]byte, err error) {
	codecs := serializers.New(apis.Scheme())
	files = map[string][]byte{}
	for name, build := range map[string]func(*source) runtime.Object{
		"pods": podList, "nodes": nodeList, "configmaps": configMapList, "lease": lease, "crd": crd,
		"secrets": secretList, "events": eventList, "slices": endpointSliceList,
	} {
		object := build(newSource(name))
		for extension, encoder := range map[string]runtime.Encoder{".pb": codecs.Protobuf, ".json": codecs.JSON} {
			if files[name+extension], err = runtime.Encode(encoder, object); err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	events := podEvents(newSource("watch"))
	bare := protobuf.NewRawSerializer(apis.Scheme(), apis.Scheme())
	if files["watch.frames"], err = watchStream(events, protobuf.LengthDelimitedFramer, bare, codecs.Protobuf); err != nil {
		return nil, err
	}
	if files["watch.jsonl"], err = watchStream(events, json.Framer, codecs.JSON, codecs.JSON); err != nil {
		return nil, err
	}
	files["custom.json"] = marshal(alertRules(newSource("custom")))
	files["bundle.yaml"], err = bundle(newSource("bundle"))
	return files, err
}

type podEvent struct {
	change string
	pod    corev1.Pod
}

func podEvents(s *source) []podEvent {
	var events []podEvent
	for i, pod := range s.pods() {
		pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
		pod.ResourceVersion = fmt.Sprint(2000 + i)
		events = append(events, podEvent{pick(s, "ADDED", "MODIFIED", "MODIFIED", "MODIFIED", "DELETED"), pod})
	}
	return events
}

func watchStream(events []podEvent, framer runtime.Framer, eventEncoder, objectEncoder runtime.Encoder) ([]byte, error) {
	var out bytes.Buffer
	stream := streaming.NewEncoder(framer.NewFrameWriter(&out), eventEncoder)
	for _, event := range events {
		raw, err := runtime.Encode(objectEncoder, &event.pod)
		if err != nil {
			return nil, err
		}
		if err := stream.Encode(&metav1.WatchEvent{Type: event.change, Object: runtime.RawExtension{Raw: raw}}); err != nil {
			return nil, err
		}
	}
	return out.Bytes(), nil
}
