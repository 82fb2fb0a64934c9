// Command timer times Go on request, so that a benchmark can give it turns
// among the other contestants. It reads and answers one JSON value a line:
//
//	{"task": "json-decode", "file": PATH, "iterations": 10}    {"nanos": TOTAL}
//	{"task": "patch-diff", "file": PATH, "other": PATH, ...}   {"nanos": TOTAL}
//	{"task": "heap", "file": PATH}                             {"bytes": LIVE}
//
// A request that fails is answered with {"error": TEXT}.
//
// The collector runs when it would in any program. A cycle that is under way
// when a request ends is finished off the clock, so ask for enough iterations
// to span several cycles.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

const defaultGOGC = 100

type request struct {
	Task       string `json:"task"`
	File       string `json:"file"`
	Other      string `json:"other"`
	Iterations int    `json:"iterations"`
}

func main() {
	// One thread, so that the collector's work is counted instead of being done on another core.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(defaultGOGC)
	if err := serve(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "timer:", err)
		os.Exit(1)
	}
}

func serve(in io.Reader, out io.Writer) error {
	requests, answers := json.NewDecoder(in), json.NewEncoder(out)
	var timer timer
	for number := 1; ; number++ {
		var next request
		if err := requests.Decode(&next); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("request %d: %w", number, err)
		}
		answer, err := timer.answer(next)
		if err != nil {
			answer = map[string]any{"error": fmt.Sprintf("%s on %s: %v", next.Task, next.File, err)}
		}
		if err := answers.Encode(answer); err != nil {
			return err
		}
	}
}

// A timer keeps one file at a time, because the live heap sets the collector's pace.
type timer struct {
	workload *workload
}

func (t *timer) answer(r request) (map[string]any, error) {
	if t.workload == nil || t.workload.path != r.File {
		var err error
		if t.workload, err = load(r.File); err != nil {
			return nil, err
		}
	}
	if r.Task == "heap" {
		live, err := t.workload.liveHeap()
		return map[string]any{"bytes": live}, err
	}
	if r.Iterations < 1 {
		return nil, errors.New("iterations must be at least 1")
	}
	run, err := t.workload.prepared(r.Task, r.Other)
	if err != nil {
		return nil, err
	}
	start := time.Now()
	for range r.Iterations {
		if err := run(); err != nil {
			return nil, err
		}
	}
	return map[string]any{"nanos": time.Since(start).Nanoseconds()}, nil
}
