// Command patches says what Go's strategicpatch makes of documents and patches.
// It reads and writes one JSON value a line.
//
//	patches cases N    writes N seeded cases of each operation for every kind; see testCase
//	patches apply      answers {"apiVersion", "kind", "original", "patch"}; see outcome
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/mergepatch"
	"k8s.io/apimachinery/pkg/util/strategicpatch"

	"k8s-types/reference/apis"
)

// An outcome is a result or a refusal. A panic is a refusal: which of a patch's faults Go meets first is random.
type outcome struct {
	Result   json.RawMessage `json:"result,omitempty"`
	Error    string          `json:"error,omitempty"`
	Conflict bool            `json:"conflict,omitempty"`
}

func attempt(operation func() ([]byte, error)) (result outcome) {
	defer func() {
		if cause := recover(); cause != nil {
			result = outcome{Error: fmt.Sprint("panic: ", cause)}
		}
	}()
	text, err := operation()
	if err != nil {
		return outcome{Error: fmt.Sprintf("%.100s", err), Conflict: mergepatch.IsConflict(err)}
	}
	return outcome{Result: text}
}

func apply(meta strategicpatch.LookupPatchMeta, original, patch []byte) outcome {
	return attempt(func() ([]byte, error) {
		return strategicpatch.StrategicMergePatchUsingLookupPatchMeta(original, patch, meta)
	})
}

func metaOf(kind schema.GroupVersionKind) strategicpatch.LookupPatchMeta {
	return must(strategicpatch.NewPatchMetaFromStruct(must(apis.Scheme().New(kind))))
}

func main() {
	output := bufio.NewWriterSize(os.Stdout, 1<<16)
	lines := json.NewEncoder(output)
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "cases":
		writeCases(lines, must(strconv.Atoi(args[1])))
	case len(args) == 1 && args[0] == "apply":
		answer(json.NewDecoder(os.Stdin), lines)
	default:
		log.Fatal("usage: patches cases N | patches apply")
	}
	check(output.Flush())
}

func answer(requests *json.Decoder, lines *json.Encoder) {
	for {
		var request testCase
		err := requests.Decode(&request)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		meta := metaOf(schema.FromAPIVersionAndKind(request.APIVersion, request.Kind))
		check(lines.Encode(apply(meta, request.Original, request.Patch)))
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
