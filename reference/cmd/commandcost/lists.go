package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const corpusPods = 500

// Each names the files that writeLists makes.
var listCalls = []string{
	"convert pods.pb --to=json --neat", "convert pods.yaml --to=json", "convert pods.json --to=yaml", "convert pods.pb --to=json",
	"check pods.pb", "check pods.json", "check pods.yaml", "validate pods.pb", "validate pods.json",
	"diff pods.json changed.json", "drift pods.json pods.json", "validate pods.json --old=pods.json",
}

func measureLists(command, corpus, scratch string) {
	list := must(os.ReadFile(filepath.Join(corpus, "pods.json")))
	check(os.Chdir(scratch))
	for _, size := range []struct{ copies, rounds int }{{4, 5}, {40, 1}} {
		writeLists(command, list, size.copies)
		fmt.Printf("\n%d Pods:", size.copies*corpusPods)
		for _, name := range []string{"pods.pb", "pods.json", "pods.yaml"} {
			fmt.Printf(" %s %d MiB", name, must(os.Stat(name)).Size()>>20)
		}
		var peer []time.Duration
		times, peaks := make([][]time.Duration, len(listCalls)), make([]float64, len(listCalls))
		for range size.rounds {
			peer = append(peer, run(nil, "jq", "-c", ".", "pods.json").cpu)
			for at, call := range listCalls {
				spent := run(nil, command, strings.Fields(call)...)
				times[at], peaks[at] = append(times[at], spent.cpu), max(peaks[at], spent.peakMiB)
			}
		}
		fmt.Printf("; `jq -c .` takes %v\n| Call | CPU | Share of jq | Peak memory |\n", median(peer))
		for at, call := range listCalls {
			cpu := median(times[at])
			fmt.Printf("| %s | %v | %.3f | %.0f MiB |\n", call, cpu, cpu.Seconds()/median(peer).Seconds(), peaks[at])
		}
	}
}

// writeLists repeats the corpus under other names. In changed.json every Pod has another node.
func writeLists(command string, list []byte, copies int) {
	repeat(list, copies, "pods.json")
	repeat(bytes.ReplaceAll(list, []byte(`"nodeName":"`), []byte(`"nodeName":"x`)), copies, "changed.json")
	for name, format := range map[string]string{"pods.pb": "protobuf", "pods.yaml": "yaml"} {
		file := must(os.Create(name))
		run(file, command, "convert", "--to", format, "pods.json")
		check(file.Close())
	}
}

func repeat(list []byte, copies int, path string) {
	const beforeName = `{"metadata":{"name":"`
	start, end := bytes.IndexByte(list, '[')+1, bytes.LastIndexByte(list, ']')
	file := must(os.Create(path))
	must(file.Write(list[:end]))
	for number := 1; number < copies; number++ {
		renamed := bytes.ReplaceAll(list[start:end], []byte(beforeName), fmt.Appendf(nil, "%sc%d-", beforeName, number))
		must(file.Write(slices.Concat([]byte{','}, renamed)))
	}
	must(file.Write(list[end:]))
	check(file.Close())
}
