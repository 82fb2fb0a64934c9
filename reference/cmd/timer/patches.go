package main

import (
	"encoding/json"
	"fmt"
	"os"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

func diffJob(data []byte, other string) (job, error) {
	originals, modified, err := podPairs(data, other)
	if err != nil {
		return nil, err
	}
	return eachPair(diff, originals, modified), nil
}

func applyJob(data []byte, other string) (job, error) {
	originals, modified, err := podPairs(data, other)
	if err != nil {
		return nil, err
	}
	patches := make([][]byte, len(originals))
	for i := range originals {
		if patches[i], err = diff(originals[i], modified[i], &corev1.Pod{}); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
	}
	return eachPair(strategicpatch.StrategicMergePatch, originals, patches), nil
}

func diff(original, modified []byte, schema any) ([]byte, error) {
	return strategicpatch.CreateTwoWayMergePatch(original, modified, schema)
}

func eachPair(operation func(left, right []byte, schema any) ([]byte, error), lefts, rights [][]byte) job {
	schema := &corev1.Pod{}
	return func() error {
		for i := range lefts {
			if _, err := operation(lefts[i], rights[i], schema); err != nil {
				return fmt.Errorf("item %d: %w", i, err)
			}
		}
		return nil
	}
}

// podPairs returns the JSON of each Pod in data and in the file other.
func podPairs(data []byte, other string) (originals, modified [][]byte, err error) {
	if originals, err = podDocuments(data); err != nil {
		return nil, nil, err
	}
	if data, err = os.ReadFile(other); err == nil {
		modified, err = podDocuments(data)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("other: %w", err)
	}
	if len(originals) != len(modified) {
		return nil, nil, fmt.Errorf("file has %d Pods and other has %d", len(originals), len(modified))
	}
	return originals, modified, nil
}

func podDocuments(data []byte) ([][]byte, error) {
	object, err := codecs.Decode(data)
	if err != nil {
		return nil, err
	}
	list, ok := object.(*corev1.PodList)
	if !ok {
		return nil, fmt.Errorf("expected a PodList, found %T", object)
	}
	documents := make([][]byte, len(list.Items))
	for i := range list.Items {
		if documents[i], err = json.Marshal(&list.Items[i]); err != nil {
			return nil, err
		}
	}
	return documents, nil
}
