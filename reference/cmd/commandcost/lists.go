package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

func measureLists(command, corpus, scratch string) {
	fmt.Println("| Pods | Input | Command | Peak memory | CPU |")
	for _, copies := range []int{30, 300} {
		text, body, yaml := filepath.Join(scratch, "pods.json"), filepath.Join(scratch, "pods.pb"), filepath.Join(scratch, "pods.yaml")
		repeatText(must(os.ReadFile(filepath.Join(corpus, "pods.json"))), copies, text)
		repeatBody(must(os.ReadFile(filepath.Join(corpus, "pods.pb"))), copies, body)
		converted := must(os.Create(yaml))
		run(converted, command, "convert", "--to=yaml", text)
		check(converted.Close())
		for _, input := range [][2]string{{body, "--to=json"}, {text, "--to=yaml"}, {yaml, "--to=json"}} {
			size := must(os.Stat(input[0])).Size() >> 20
			for _, task := range [][]string{{"convert", input[1]}, {"check"}, {"validate"}} {
				spent := run(nil, command, append(task, input[0])...)
				fmt.Printf("| %d | %d MiB, %s | %s | %.0f MiB | %.1f s |\n",
					copies*500, size, filepath.Ext(input[0]), task, spent.peakMiB, spent.cpu.Seconds())
			}
		}
	}
}

func repeatText(list []byte, copies int, path string) {
	start, end := bytes.IndexByte(list, '[')+1, bytes.LastIndexByte(list, ']')
	write(path, list[:end], slices.Concat([]byte{','}, list[start:end]), copies-1, list[end:])
}

func repeatBody(body []byte, copies int, path string) {
	_, afterType := record(body[len("k8s\x00"):])
	list, tail := record(afterType)
	_, items := record(list)
	head := slices.Clone(body[:len(body)-len(afterType)+1])
	head = binary.AppendUvarint(head, uint64(len(list)+(copies-1)*len(items)))
	write(path, append(head, list...), items, copies-1, tail)
}

// record splits off a first record that has a length and a tag of one byte.
func record(message []byte) (value, rest []byte) {
	length, size := binary.Uvarint(message[1:])
	return message[1+size:][:length], message[1+size:][length:]
}

func write(path string, head, repeated []byte, times int, tail []byte) {
	file := must(os.Create(path))
	for _, part := range slices.Concat([][]byte{head}, slices.Repeat([][]byte{repeated}, times), [][]byte{tail}) {
		must(file.Write(part))
	}
	check(file.Close())
}
