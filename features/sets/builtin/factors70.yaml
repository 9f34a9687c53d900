sets:
  factors70:
    windows: [1, 3, 6, 12] # months
    min_days: 61
    steps: [clip, fill, neutralise, zscore]
    not_neutralised: [ln_cap] # nothing would be left of it
    let:
      days: 21 * n
      # Weights of exp(-days ago / 4n) halve in this many days.
      half_life: 4 * n * Log(2)
      last_cap: $pre_close * $total_shares
      market: CSWMean($return, last_cap)
      middle_cap: CSMedian(last_cap)
      size_return: CSWMean($return, last_cap * (last_cap < middle_cap)) - CSWMean($return, last_cap * (last_cap >= middle_cap))
      cheapness: $$book_value / last_cap
      middle_cheapness: CSMedian(cheapness)
      value_return: >
        CSWMean($return, last_cap * (cheapness >= middle_cheapness))
        - CSWMean($return, last_cap * (cheapness < middle_cheapness))
      equity: If($$book_value > 0, $$book_value, NaN)
      dif: EMA($close, 10) - EMA($close, 30)
      dea: EMA(dif, 15)
      price_step: $close - $pre_close
    features:
      ep: $$earnings_ttm / $cap
      ep_recurring: $$recurring_earnings_ttm / $cap
      bp: $$book_value / $cap
      sp: $$sales_ttm / $cap
      ncfp: $$net_cash_flow_ttm / $cap
      ocfp: $$operating_cash_flow_ttm / $cap
      dp: $$dividends_ttm / $cap
      growth_to_pe: If($$earnings_ttm > 0, $$earnings_growth * $$earnings_ttm / $cap, NaN)
      sales_growth: $$sales_growth
      earnings_growth: $$earnings_growth
      operating_cash_flow_growth: $$operating_cash_flow_growth
      roe_growth: $$roe_growth
      roe_ytd: $$earnings_ytd / equity
      roe_ttm: $$earnings_ttm / equity
      roa_ytd: $$earnings_ytd / $$total_assets
      roa_ttm: $$earnings_ttm / $$total_assets
      gross_margin_ytd: $$gross_profit_ytd / $$sales_ytd
      gross_margin_ttm: $$gross_profit_ttm / $$sales_ttm
      recurring_margin_ytd: $$recurring_earnings_ytd / $$sales_ytd
      recurring_margin_ttm: $$recurring_earnings_ttm / $$sales_ttm
      asset_turnover_ytd: $$sales_ytd / $$total_assets
      asset_turnover_ttm: $$sales_ttm / $$total_assets
      cash_to_earnings_ytd: $$operating_cash_flow_ytd / $$earnings_ytd
      cash_to_earnings_ttm: $$operating_cash_flow_ttm / $$earnings_ttm
      assets_to_equity: $$total_assets / equity
      debt_to_equity: $$long_term_debt / equity
      cash_ratio: $$cash / $$current_liabilities
      current_ratio: $$current_assets / $$current_liabilities
      ln_cap: Log($cap)
      ln_price: Log($close)
      beta: Beta($return, market, 252)
      alpha_60m: Alpha($return, market, 1260)
      return_{n}m: $close / Ref($close, days) - 1
      weighted_return_{n}m: Mean($turnover * $return, days) / Mean($turnover, days)
      decayed_return_{n}m: EWMean($turnover * $return, days, half_life) / EWMean($turnover, days, half_life)
      volatility_{n}m: Std($return, days)
      residual_volatility_{n}m: ResidStd($return, market, size_return, value_return, days)
      turnover_{n}m: Mean($turnover, days)
      turnover_bias_{n}m: Mean($turnover, days) / Mean($turnover, 504) - 1
      rating: $$rating
      rating_change: Delta($$rating, 63)
      target_to_price: $$target_price / $close
      holding_change: $$holding_per_shareholder_growth
      macd: 2 * (dif - dea) / $close
      dif: dif / $close
      dea: dea / $close
      rsi: 100 * Sum(Greater(price_step, 0), 20) / Sum(Abs(price_step), 20)
      psy: 100 * Mean(price_step > 0, 20)
      bias: 100 * ($close / Mean($close, 20) - 1)
