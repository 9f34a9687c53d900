package vector

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 {
		return
	}
	Available = Kernels{
		Elementwise: map[string]Elementwise{
			"Add": add, "Sub": sub, "Mul": mul, "Div": div, "Greater": greater, "Less": less,
			"Gt": gt, "Ge": ge, "Lt": lt, "Le": le, "Eq": eq, "Ne": ne, "And": and, "Or": or, "If": choose,
			"Abs": abs, "Sqrt": sqrt, "Log": log,
		},
		Moving: map[string]Moving{
			"Count": count, "Sum": sum, "Mean": mean, "Var": variance, "Std": std, "Skew": skew,
			"Max": highest, "Min": lowest, "IdxMax": idxMax, "IdxMin": idxMin, "Rank": rank,
			"Cov": cov, "Corr": corr, "Slope": slope, "Rsquare": rsquare, "Resi": resi,
			"EMA": weightedMean, "EWMean": weightedMean, "EWStd": weightedStd, "Beta": beta, "Alpha": alpha, "ResidStd": residStd,
		},
		Replace: replace, finite: finite, gather: gather, narrow: narrow,
	}
}
