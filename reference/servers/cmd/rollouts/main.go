// Command rollouts gives kubectl's verdict on the rollout of each workload: one JSON object and answer a line.
// It is in this module because it needs client-go, which the servers have built already.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/kubectl/pkg/polymorphichelpers"
)

var number = regexp.MustCompile(`\d+`)

type answer struct {
	// What kubectl does: wait, succeed or fail.
	Action string `json:"action"`
	// Its message, in the form of RolloutStatus.
	Status string `json:"status"`
}

func main() {
	decoder, encoder := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var workload unstructured.Unstructured
		err := decoder.Decode(&workload)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		check(encoder.Encode(judge(&workload)))
	}
}

func judge(workload *unstructured.Unstructured) answer {
	viewer, err := polymorphichelpers.StatusViewerFor(workload.GroupVersionKind().GroupKind())
	check(err)
	message, done, err := viewer.Status(workload, 0)
	switch {
	case err != nil && strings.Contains(err.Error(), "deadline"):
		return answer{"fail", "DeadlineExceeded"}
	case err != nil && strings.Contains(err.Error(), "strategy"):
		return answer{"fail", "NotRolling"}
	case err != nil:
		return answer{"fail", err.Error()}
	case done:
		return answer{"succeed", "Complete"}
	}
	replicas, isSet, err := unstructured.NestedInt64(workload.Object, "spec", "replicas")
	check(err)
	if !isSet {
		replicas = 1
	}
	return answer{"wait", obstacle(message, replicas)}
}

func obstacle(message string, replicas int64) string {
	var counts []int64
	for _, digits := range number.FindAllString(message, -1) {
		count, err := strconv.ParseInt(digits, 10, 64)
		check(err)
		counts = append(counts, count)
	}
	const updating, starting = "Updating { updated: %d, wanted: %d }", "Starting { available: %d, wanted: %d }"
	switch has := func(word string) bool { return strings.Contains(message, word) }; {
	case has("observed"):
		return "NotObserved"
	case has("termination"):
		return fmt.Sprintf("Terminating { old: %d }", counts[0])
	case has("available"):
		return fmt.Sprintf(starting, counts[0], counts[1])
	case has("ready"):
		return fmt.Sprintf(starting, replicas-counts[0], replicas)
	case has("out of"):
		return fmt.Sprintf(updating, counts[0], counts[1])
	case has("revision"):
		return fmt.Sprintf(updating, counts[0], replicas)
	}
	return message
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
