package main

import (
	"errors"
	"io"
	"os"
	goruntime "runtime"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"k8s-types/reference/apis"
	"k8s-types/reference/internal/serializers"
)

var codecs = serializers.New(apis.Scheme())

// A job is one iteration of a task, with its inputs ready.
type job func() error

type jobKey struct{ task, other string }

// A workload is one file and the jobs that have been prepared from it.
type workload struct {
	path string
	data []byte
	jobs map[jobKey]job
}

func load(path string) (*workload, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return &workload{path, data, map[jobKey]job{}}, nil
}

func (w *workload) prepared(task, other string) (job, error) {
	key := jobKey{task, other}
	if w.jobs[key] == nil {
		run, err := w.prepare(task, other)
		if err != nil {
			return nil, err
		}
		// The first run fills encoding/json's per-type caches, which a process does once.
		if err := run(); err != nil {
			return nil, err
		}
		w.jobs[key] = run
	}
	return w.jobs[key], nil
}

func (w *workload) prepare(task, other string) (job, error) {
	switch task {
	case "protobuf-decode":
		return decodeJob(codecs.Protobuf, w.data)
	case "json-decode":
		return decodeJob(codecs.JSON, w.data)
	case "protobuf-encode":
		return encodeJob(codecs.Protobuf, w.data)
	case "json-encode":
		return encodeJob(codecs.JSON, w.data)
	case "protobuf-items":
		return itemsJob(w.data)
	case "unstructured-decode":
		return func() error {
			_, err := runtime.Decode(unstructured.UnstructuredJSONScheme, w.data)
			return err
		}, nil
	case "unstructured-encode":
		object, err := runtime.Decode(unstructured.UnstructuredJSONScheme, w.data)
		return func() error { return unstructured.UnstructuredJSONScheme.Encode(object, io.Discard) }, err
	case "protobuf-watch":
		return streamJob(readProtobufWatch, w.data), nil
	case "json-watch":
		return streamJob(readJSONWatch, w.data), nil
	case "yaml-read":
		return streamJob(readBundle, w.data), nil
	case "patch-diff":
		return diffJob(w.data, other)
	case "patch-apply":
		return applyJob(w.data, other)
	}
	return nil, errors.New("no such task")
}

// decodeJob decodes into a fresh object of the right type, as a typed client does.
func decodeJob(decoder runtime.Decoder, data []byte) (job, error) {
	_, kind, err := decoder.Decode(data, nil, &runtime.Unknown{})
	if err != nil {
		return nil, err
	}
	return func() error {
		into, err := apis.Scheme().New(*kind)
		if err != nil {
			return err
		}
		_, _, err = decoder.Decode(data, nil, into)
		return err
	}, nil
}

// itemsJob decodes each Pod of a list from a body of its own. Go resets the object that it
// decodes into, so using one again would gain nothing.
func itemsJob(data []byte) (job, error) {
	var list corev1.PodList
	if _, _, err := codecs.Protobuf.Decode(data, nil, &list); err != nil {
		return nil, err
	}
	var bodies [][]byte
	for _, pod := range list.Items {
		pod.APIVersion, pod.Kind = "v1", "Pod"
		body, err := runtime.Encode(codecs.Protobuf, &pod)
		if err != nil {
			return nil, err
		}
		bodies = append(bodies, body)
	}
	return func() error {
		for _, body := range bodies {
			if _, _, err := codecs.Protobuf.Decode(body, nil, &corev1.Pod{}); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// encodeJob takes a file in either format. The serializers build their whole
// output before they write it, so a real writer would only add a copy.
func encodeJob(encoder runtime.Encoder, data []byte) (job, error) {
	object, err := codecs.Decode(data)
	if err != nil {
		return nil, err
	}
	return func() error { return encoder.Encode(object, io.Discard) }, nil
}

// liveHeap measures one decoded copy, in the allocator's size classes.
func (w *workload) liveHeap() (int64, error) {
	before := collectedHeap()
	object, err := runtime.Decode(codecs.Protobuf, w.data)
	after := collectedHeap()
	goruntime.KeepAlive(object)
	goruntime.KeepAlive(w)
	return after - before, err
}

func collectedHeap() int64 {
	// Twice, because a sync.Pool's contents survive one collection.
	goruntime.GC()
	goruntime.GC()
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
