# A style is the mean of the z-scores of its descriptors, which are the features named <style>__<descriptor>.
sets:
  descriptors:
    min_days: 1
    let:
      market: CSWMean($return, $pre_close * $total_shares)
      log_return: Log(1 + $return)
      # Multiplying by these leaves a value alone, or makes it missing where it would rest on too few days.
      two_months: If(Count($volume, 42) == 42, 1, NaN)
      earnings_years: If(Count($$earnings_ttm, 1260) >= 504, 1, NaN)
      sales_years: If(Count($$sales_ttm, 1260) >= 504, 1, NaN)
      assets_years: If(Count($$total_assets, 1260) >= 504, 1, NaN)
      shares_years: If(Count($total_shares, 504) == 504, 1, NaN)
      m1: Sum(log_return, 21)
      m2: Sum(log_return, 42)
      m3: Sum(log_return, 63)
      m4: Sum(log_return, 84)
      m5: Sum(log_return, 105)
      m6: Sum(log_return, 126)
      m7: Sum(log_return, 147)
      m8: Sum(log_return, 168)
      m9: Sum(log_return, 189)
      m10: Sum(log_return, 210)
      m11: Sum(log_return, 231)
      m12: Sum(log_return, 252)
      best: >
        Greater(Greater(Greater(Greater(m1, m2), Greater(m3, m4)), Greater(Greater(m5, m6), Greater(m7, m8))),
        Greater(Greater(m9, m10), Greater(m11, m12)))
      worst: >
        Less(Less(Less(Less(m1, m2), Less(m3, m4)), Less(Less(m5, m6), Less(m7, m8))),
        Less(Less(m9, m10), Less(m11, m12)))
      earnings_level: Abs(Mean($$earnings_ttm, 1260)) * earnings_years
      sales_level: Abs(Mean($$sales_ttm, 1260)) * sales_years
      equity: If($$book_value > 0, $$book_value, NaN)
    features:
      size__ln_cap: Log($cap)
      beta__slope: Beta($return, market, 252, 63) * two_months
      residual_volatility__residual: ResidStd($return, market, 252, 63) * two_months
      residual_volatility__daily: EWStd($return, 252, 42) * two_months
      residual_volatility__range: (best - worst) * two_months
      momentum__log_return: Ref(EWMean(log_return, 252, 126), 11) * two_months
      long_term_reversal__log_return: -Ref(EWMean(log_return, 1040, 260) * two_months, 273)
      liquidity__month: Log(Mean($turnover, 21))
      liquidity__quarter: Log(Mean($turnover, 63))
      liquidity__year: Log(Mean($turnover, 252))
      leverage__market: 1 + $$long_term_debt / $cap
      leverage__book: 1 + $$long_term_debt / equity
      leverage__liabilities: 1 - $$book_value / $$total_assets
      earnings_variability__earnings: Std($$earnings_ttm, 1260) / earnings_level
      earnings_variability__sales: Std($$sales_ttm, 1260) / sales_level
      earnings_quality__accruals: -($$earnings_ttm - $$operating_cash_flow_ttm) / $$total_assets
      profitability__roa: $$earnings_ttm / $$total_assets
      profitability__gross_margin: $$gross_profit_ttm / $$sales_ttm
      profitability__asset_turnover: $$sales_ttm / $$total_assets
      investment_quality__assets: -Slope($$total_assets, 1260) / Mean($$total_assets, 1260) * assets_years
      investment_quality__shares: -Slope($total_shares, 1260) / Mean($total_shares, 1260) * shares_years
      book_to_price__ratio: $$book_value / $cap
      earnings_yield__ratio: $$earnings_ttm / $cap
      growth__earnings: Slope($$earnings_ttm, 1260) / earnings_level
      growth__sales: Slope($$sales_ttm, 1260) / sales_level
      dividend_yield__ratio: $$dividends_ttm / $cap
