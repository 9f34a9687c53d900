package kernel

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return
	}
	if cpu.X86.HasAVX512F {
		gruCodes = append(gruCodes, gruCode{16, multiplyAVX512, advanceAVX512})
	}
	gruCodes, treeCode = append(gruCodes, gruCode{8, multiplyAVX2, advanceAVX2}), addTrees
	attention = attentionCode{multiplyKeys, addKeys, weigh}
}
