// Command objects says what Go makes of whole API objects. It reads and writes
// one JSON value a line, with bytes in base64.
//
//	objects fill -random N [-seed S]    fills every kind; see vector
//	objects convert                     answers {"input": BYTES, "assumed": KIND}; see conversion
package main

import (
	"flag"
	"fmt"
	"os"
)

const usage = "usage: objects fill [-random N] [-seed S] | objects convert"

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) > 0 && args[0] == "fill":
		flags := flag.NewFlagSet("objects fill", flag.ExitOnError)
		count := flags.Uint("random", 0, "random fillings of each kind")
		seed := flags.Uint64("seed", 1, "seed of the random fillings")
		if flags.Parse(args[1:]) != nil || flags.NArg() > 0 {
			exit(2, usage)
		}
		err = fill(os.Stdout, int(*count), *seed)
	case len(args) == 1 && args[0] == "convert":
		err = convert(os.Stdin, os.Stdout)
	default:
		exit(2, usage)
	}
	if err != nil {
		exit(1, "objects: "+err.Error())
	}
}

func exit(code int, message string) {
	fmt.Fprintln(os.Stderr, message)
	os.Exit(code)
}
