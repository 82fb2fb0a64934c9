// Command schema writes proto/ and the API features of Cargo.toml. Run it in reference/, after cmd/imports.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"k8s-types/reference/schema"
	"k8s-types/reference/schema/extract"
	"k8s-types/reference/schema/pkglist"
)

const root = ".."

func main() {
	check := flag.Bool("check", false, "write nothing, and exit 1 naming each stale, missing or extra file")
	flag.Parse()
	if err := run(*check); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "schema:", line)
		}
		os.Exit(1)
	}
}

func run(check bool) error {
	entries, err := pkglist.Read("packages.txt")
	if err != nil {
		return err
	}
	fresh, err := extract.Files(pkglist.Paths(entries))
	if err != nil {
		return err
	}
	current, err := schema.ReadTree(root)
	if err != nil {
		return err
	}
	planned, err := schema.Plan(current, entries, fresh)
	if err != nil {
		return err
	}

	stale, missing, extra := current.Differences(planned)
	if check {
		return errors.Join(report("stale", stale), report("missing", missing), report("extra", extra))
	}
	for _, name := range slices.Concat(stale, missing) {
		if err := planned.Write(root, name); err != nil {
			return err
		}
		fmt.Println("wrote", name)
	}
	// An extra file is someone's own, so it is theirs to move or delete.
	return report("extra", extra)
}

func report(state string, names []string) error {
	var problems []error
	for _, name := range names {
		problems = append(problems, fmt.Errorf("%s: %s", state, name))
	}
	return errors.Join(problems...)
}
