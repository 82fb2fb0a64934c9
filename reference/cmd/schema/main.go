// Command schema writes proto/ and the API features of Cargo.toml. Run it in reference/, after cmd/imports.
// Its arguments are files of sentences to take in.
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
	if err := run(*check, flag.Args()); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			fmt.Fprintln(os.Stderr, "schema:", line)
		}
		os.Exit(1)
	}
}

func run(check bool, sentenceFiles []string) error {
	rows := schema.Rows{}
	for _, path := range sentenceFiles {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		if err := rows.Add(path, string(text)); err != nil {
			return err
		}
	}
	entries, err := pkglist.Read("packages.txt")
	if err != nil {
		return err
	}
	fresh, comments, err := extract.Files(pkglist.Paths(entries))
	if err != nil {
		return err
	}
	current, err := schema.ReadTree(root)
	if err != nil {
		return err
	}
	planned, undescribed, err := schema.Plan(current, schema.Upstream{Entries: entries, Files: fresh, Comments: comments}, rows)
	if err != nil {
		return err
	}
	var unwritten error
	if len(undescribed) > 0 {
		hint := errors.New("write each in proto/, or give rows of a key, a tab and a sentence to `cargo xtask schema --sentences FILE`")
		unwritten = errors.Join(report("no sentence", undescribed), hint)
	}

	stale, missing, extra := current.Differences(planned)
	if check {
		return errors.Join(report("stale", stale), report("missing", missing), report("extra", extra), unwritten)
	}
	changes, err := schema.Changes(current, planned)
	if err != nil {
		return err
	}
	for _, name := range slices.Concat(stale, missing) {
		if err := planned.Write(root, name); err != nil {
			return err
		}
		fmt.Println("wrote", name)
	}
	for _, line := range changes {
		fmt.Println(line)
	}
	// An extra file is someone's own, so it is theirs to move or delete.
	return errors.Join(report("extra", extra), unwritten)
}

func report(state string, names []string) error {
	var problems []error
	for _, name := range names {
		problems = append(problems, fmt.Errorf("%s: %s", state, name))
	}
	return errors.Join(problems...)
}
