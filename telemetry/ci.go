package telemetry

import (
	"slices"
	"strings"
)

// InCI reports whether an environment is that of a continuous-integration system.
func InCI(getenv func(string) string) bool {
	// Only a CI system sets one of these, so even "false" gives it away.
	marks := []string{
		"CONTINUOUS_INTEGRATION", "GITHUB_ACTIONS", "GITLAB_CI", "GITEA_ACTIONS", "FORGEJO_ACTIONS",
		"JENKINS_URL", "JENKINS_HOME", "HUDSON_URL", "TEAMCITY_VERSION", "TF_BUILD", "CODEBUILD_BUILD_ID",
		"BUILDKITE", "CIRCLECI", "TRAVIS", "APPVEYOR", "DRONE", "SEMAPHORE", "CIRRUS_CI", "BITRISE_IO",
		"BITBUCKET_BUILD_NUMBER", "bamboo_planKey", "bamboo_buildKey", "GO_PIPELINE_LABEL", "BUILDER_OUTPUT",
		"HARNESS_BUILD_ID", "CF_BUILD_ID", "CI_XCODE_PROJECT", "PROW_JOB_ID", "CI_NAME",
		"GITHUB_SHA", "GITHUB_ENV", // all that Gemini CLI leaves of GitHub Actions' variables
	}
	return forbids(getenv("CI")) || slices.ContainsFunc(marks, func(name string) bool {
		return strings.TrimSpace(getenv(name)) != ""
	})
}
