// Commandcost measures the CPU time and peak memory of the k8s-types command.
//
// It imports no Kubernetes package and holds no large file, since a child's peak starts at its parent's size.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"syscall"
	"time"
)

func main() {
	command := flag.String("command", "", "a release build of k8s-types")
	kubeconform := flag.String("kubeconform", "", "the peer")
	kubernetes := flag.String("kubernetes", "", "the folder of the module k8s.io/kubernetes")
	corpus := flag.String("corpus", "", "a folder with pods.pb and pods.json, of 500 Pods each")
	flag.Parse()
	scratch := must(os.MkdirTemp("", "commandcost"))
	defer os.RemoveAll(scratch)
	compareValidation(*command, *kubeconform, *kubernetes, scratch)
	if *corpus == "" {
		log.Print("Long lists are NOT RUN: they need --corpus")
		return
	}
	measureLists(*command, *corpus, scratch)
}

type cost struct {
	cpu     time.Duration
	peakMiB float64
}

// run fails unless the program exits with 0.
func run(out io.Writer, program string, arguments ...string) cost {
	process := exec.Command(program, arguments...)
	process.Stdout = out
	if err := process.Run(); err != nil {
		panic(fmt.Errorf("%v: %w", process.Args, err))
	}
	state := process.ProcessState
	return cost{state.UserTime() + state.SystemTime(), float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
