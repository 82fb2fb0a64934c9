// Command helpers answers questions about selectors, conditions, names and Pod resources: one JSON request and
// answer a line. Its argument names the suite.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
)

var suites = map[string]func(){
	"labels":      serve(answerLabels),
	"fields":      serve(answerFields),
	"nodes":       serve(answerNodes),
	"tolerations": serve(answerToleration),
	"names":       serve(answerName),
	"conditions":  serve(answerConditions),
	"resources":   serve(answerResources),
	"statuses":    serve(answerStatus),
}

func main() {
	if len(os.Args) != 2 || suites[os.Args[1]] == nil {
		log.Fatal("usage: helpers labels|fields|nodes|tolerations|names|conditions|resources|statuses")
	}
	suites[os.Args[1]]()
}

// object is an answer; nil where Go refuses the input.
type object = map[string]any

func serve[Request any](answer func(Request) object) func() {
	return func() {
		output := bufio.NewWriter(os.Stdout)
		decoder, encoder := json.NewDecoder(os.Stdin), json.NewEncoder(output)
		for {
			var request Request
			err := decoder.Decode(&request)
			if errors.Is(err, io.EOF) {
				break
			}
			check(err)
			check(encoder.Encode(answer(request)))
		}
		check(output.Flush())
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// unless gives nil in place of a result that came with an error.
func unless[T any](result T, err error) any {
	if err != nil {
		return nil
	}
	return result
}
