package main

import "fmt"

const ruleGroups = 60

// alertRules is a large custom resource.
func alertRules(s *source) tree {
	var groups []tree
	for i := range ruleGroups {
		var rules []tree
		for range 4 + s.IntN(16) {
			metric := pick(s, nouns...) + "_" + pick(s, properties...) + "_total"
			rules = append(rules, tree{
				"alert": capital(s.camelName()), "for": pick(s, "5m", "15m", "1h"),
				"expr":        fmt.Sprintf("sum by (namespace) (rate(%s{job=%q}[5m]))\n> %d", metric, pick(s, apps...), s.IntN(500)),
				"labels":      tree{"severity": pick(s, "warning", "critical"), "team": pick(s, namespaces...)},
				"annotations": tree{"summary": s.sentence(), "description": s.description()},
			})
		}
		groups = append(groups, tree{"name": fmt.Sprintf("%s-%d", pick(s, apps...), i), "limit": s.IntN(100), "rules": rules})
	}
	return tree{
		"apiVersion": "alerts.example.com/v1", "kind": "RuleSet",
		"metadata": s.objectMeta("tooling", "platform"), "spec": tree{"groups": groups},
	}
}
