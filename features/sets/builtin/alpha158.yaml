# The 158 features of Qlib's Alpha158, under its names and in its order, with no steps.
sets:
  alpha158:
    windows: [5, 10, 20, 30, 60]
    let:
      tiny: 1e-12
      body: $close - $open
      height: $high - $low
      upper_shadow: $high - Greater($open, $close)
      lower_shadow: Less($open, $close) - $low
      shift: 2 * $close - $high - $low
      top: Max($high, n)
      bottom: Min($low, n)
      price_step: Delta($close, 1)
      price_ratio: $close / Ref($close, 1)
      rising: Mean(price_step > 0, n)
      falling: Mean(price_step < 0, n)
      gains: Sum(Greater(price_step, 0), n)
      losses: Sum(Greater(-price_step, 0), n)
      travel: gains + losses + tiny
      volume_step: Delta($volume, 1)
      volume_gains: Sum(Greater(volume_step, 0), n)
      volume_losses: Sum(Greater(-volume_step, 0), n)
      volume_travel: volume_gains + volume_losses + tiny
      pressure: Abs(price_ratio - 1) * $volume
    features:
      KMID: body / $open
      KLEN: height / $open
      KMID2: body / (height + tiny)
      KUP: upper_shadow / $open
      KUP2: upper_shadow / (height + tiny)
      KLOW: lower_shadow / $open
      KLOW2: lower_shadow / (height + tiny)
      KSFT: shift / $open
      KSFT2: shift / (height + tiny)
      OPEN0: $open / $close
      HIGH0: $high / $close
      LOW0: $low / $close
      VWAP0: $vwap / $close
      ROC{n}: Ref($close, n) / $close
      MA{n}: Mean($close, n) / $close
      STD{n}: Std($close, n) / $close
      BETA{n}: Slope($close, n) / $close
      RSQR{n}: Rsquare($close, n)
      RESI{n}: Resi($close, n) / $close
      MAX{n}: top / $close
      MIN{n}: bottom / $close
      QTLU{n}: Quantile($close, n, 0.8) / $close
      QTLD{n}: Quantile($close, n, 0.2) / $close
      RANK{n}: Rank($close, n)
      RSV{n}: ($close - bottom) / (top - bottom + tiny)
      IMAX{n}: IdxMax($high, n) / n
      IMIN{n}: IdxMin($low, n) / n
      IMXD{n}: (IdxMax($high, n) - IdxMin($low, n)) / n
      CORR{n}: Corr($close, Log(1 + $volume), n)
      CORD{n}: Corr(price_ratio, Log(1 + $volume / Ref($volume, 1)), n)
      CNTP{n}: rising
      CNTN{n}: falling
      CNTD{n}: rising - falling
      SUMP{n}: gains / travel
      SUMN{n}: losses / travel
      SUMD{n}: (gains - losses) / travel
      VMA{n}: Mean($volume, n) / ($volume + tiny)
      VSTD{n}: Std($volume, n) / ($volume + tiny)
      WVMA{n}: Std(pressure, n) / (Mean(pressure, n) + tiny)
      VSUMP{n}: volume_gains / volume_travel
      VSUMN{n}: volume_losses / volume_travel
      VSUMD{n}: (volume_gains - volume_losses) / volume_travel
