// Command empty is the benchmark's yardstick: what any Go program costs to start.
package main

func main() {}
