# The styles that need no accounts, so they leak no survival and any history of bars has them.
sets:
  price_styles:
    min_days: 61
    steps: [clip, zscore]
    let:
      market: CSWMean($return, $pre_close * $total_shares)
    features:
      size: Log($cap)
      beta: Beta($return, market, 240, 63)
      residual_volatility: ResidStd($return, market, 240, 63)
      volatility: EWStd($return, 240, 42)
      momentum: Ref(EWMean(Log(1 + $return), 229, 126), 11)
      liquidity_month: Log(Mean($turnover, 21))
      liquidity_quarter: Log(Mean($turnover, 63))
      liquidity_year: Log(Mean($turnover, 240))
