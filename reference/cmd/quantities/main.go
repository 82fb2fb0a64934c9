// Command quantities answers questions about quantities, times and durations: one JSON request and answer a line.
//
// Its argument is quantity, time, microtime or duration.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: quantities quantity|time|microtime|duration")
	}
	switch os.Args[1] {
	case "quantity":
		serve(answerQuantity)
	case "time":
		serve(answerTime)
	case "microtime":
		serve(answerMicroTime)
	case "duration":
		serve(answerDuration)
	default:
		log.Fatalf("unknown type %q", os.Args[1])
	}
}

// serve writes null where Go refuses the input.
func serve[Request, Answer any](answer func(Request) *Answer) {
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

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
